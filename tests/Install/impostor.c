/* An extension named flow_php that the library must not use. The macros API, PLAN and DIES choose how it fails. */

#include "php.h"

#ifndef API
#define API ZEND_MODULE_API_NO
#endif

#ifdef PLAN
ZEND_BEGIN_ARG_INFO(no_arguments, 0)
ZEND_END_ARG_INFO()

static ZEND_METHOD(Engine, planVersion)
{
    RETURN_LONG(PLAN);
}

static const zend_function_entry methods[] = {
    ZEND_ME(Engine, planVersion, no_arguments, ZEND_ACC_PUBLIC | ZEND_ACC_STATIC)
    ZEND_FE_END
};
#endif

static PHP_MINIT_FUNCTION(flow_php)
{
#ifdef PLAN
    zend_class_entry engine;
    INIT_CLASS_ENTRY(engine, "Flow\\Native\\Engine", methods);
    zend_register_internal_class(&engine);
#endif
#ifdef DIES
    _exit(1);
#endif
    return SUCCESS;
}

zend_module_entry flow_php_module_entry = {
    sizeof(zend_module_entry), API, ZEND_DEBUG, USING_ZTS, NULL, NULL,
    "flow_php", NULL, PHP_MINIT(flow_php), NULL, NULL, NULL, NULL, "0.0.1", STANDARD_MODULE_PROPERTIES
};

ZEND_GET_MODULE(flow_php)
