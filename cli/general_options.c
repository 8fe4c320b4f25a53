#include "cli/general_options.h"

#include "cli/command.h"

static enum errand errand;
static const char *output_path;

OPTION_ACTION(ask_for_help, errand = ERRAND_HELP)
OPTION_ACTION(ask_for_version, errand = ERRAND_VERSION)

static bool set_output(const char *value, struct error *error)
{
    output_path = value;
    return value[0] != '\0' || fail(error, "the file's name is empty");
}

static const struct option_spec options[] = {
    {'o', "output", "FILE", "write to FILE", set_output, false},
    {'h', "help", NULL, "show this help", ask_for_help, false},
    {'V', "version", NULL, "show the version", ask_for_version, false},
};

const struct option_group general_options = {"General", options, COUNT_OF(options)};

enum errand chosen_errand(void)
{
    return errand;
}

const char *chosen_output_path(void)
{
    return output_path;
}
