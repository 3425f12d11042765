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

/* zend_array_dup() for a template whose values are all null. That function builds the hash again; this one copies it. */
zend_array *flow_array_like(zend_array *template)
{
    if (HT_IS_PACKED(template) || template->nNumOfElements == 0 || HT_HAS_ITERATORS(template)) {
        return zend_array_dup(template);
    }

    zend_array *copy = emalloc(sizeof(zend_array));
    zend_string *key;

    *copy = *template;
    GC_SET_REFCOUNT(copy, 1);
    GC_TYPE_INFO(copy) = GC_ARRAY;
    copy->pDestructor = ZVAL_PTR_DTOR;
    HT_SET_DATA_ADDR(copy, emalloc(HT_SIZE(template)));
    memcpy(HT_GET_DATA_ADDR(copy), HT_GET_DATA_ADDR(template), HT_USED_SIZE(template));
    ZEND_HASH_MAP_FOREACH_STR_KEY(template, key) {
        if (key != NULL) {
            zend_string_addref(key);
        }
    } ZEND_HASH_FOREACH_END();
    return copy;
}

/* A list with room for `length` values, each of which is to be written at `nNumUsed` and then counted. */
zend_array *flow_list_for(uint32_t length)
{
    zend_array *list = zend_new_array(length);

    zend_hash_real_init_packed(list);
    return list;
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
