/* In C because only PHP's own headers know these layouts, which change between versions. */

#include <signal.h>

#include "php.h"
#include "ext/date/php_date.h"

struct flow_moment {
    int64_t year, month, day, second_of_day, microsecond, timestamp;
};

/* A copy of `template`, an initialised DateTimeImmutable in a zone of fixed offset, that shows another moment. */
zend_object *flow_datetime_like(zend_object *template, const struct flow_moment *moment)
{
    zend_object *copy = template->handlers->clone_obj(template);
    timelib_time *time = php_date_obj_from_obj(copy)->time;

    time->y = moment->year;
    time->m = moment->month;
    time->d = moment->day;
    time->h = moment->second_of_day / 3600;
    time->i = moment->second_of_day / 60 % 60;
    time->s = moment->second_of_day % 60;
    time->us = moment->microsecond;
    time->sse = moment->timestamp;
    return copy;
}

bool flow_is_datetime(zend_object *object)
{
    return object->ce == php_date_get_immutable_ce() && php_date_obj_from_obj(object)->time != NULL;
}

bool flow_is_over_memory_limit(void)
{
    return PG(memory_limit) > 0 && zend_memory_usage(true) > (size_t) PG(memory_limit);
}

/* PHP may keep a table of handlers behind one of its own, so the system cannot tell whether a script has set any. */
void flow_handle_if_default(int signal, void (*handler)(int))
{
    struct sigaction action = {0};

    zend_sigaction(signal, NULL, &action);
    if (action.sa_handler == SIG_DFL) {
        action = (struct sigaction) {.sa_handler = handler};
        sigemptyset(&action.sa_mask);
        zend_sigaction(signal, &action, NULL);
    }
}
