/* transect-cli bench */
#include "cli/commands.h"

#include "cli/report.h"

void tr_bench_help(tr_text *out)
{
    (void)out;
}

tr_exit tr_run_bench(const tr_options *options, tr_output *output)
{
    (void)output;
    return tr_report_usage("bench", "there is no experiment '%s'", options->operands[0]);
}
