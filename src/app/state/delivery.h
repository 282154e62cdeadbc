/* Carries what the worker's thread finds to a session, on the main one. Private to the session. */
#pragma once

#include "app/state/session.h"

tr_worker_listener tr_delivery_to(TrSession *session);
