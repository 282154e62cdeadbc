/* Keeps the document to what the frame on screen can satisfy, and says what it gives up. */
#pragma once

#include "app/models/document.h"
#include "app/models/frame.h"

/* Call it before any other model follows the two. It lasts as long as the document. */
void tr_keep_document_fitting(TrDocument *document, TrFrame *frame, TrMessages *messages);
