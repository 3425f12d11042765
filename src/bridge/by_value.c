/*
 * PHP compares objects by their properties, and cannot see into a native column. These handlers have an object
 * compared, and cast to an array as PHPUnit does, by what its __serialize() gives. In C, since that is PHP code,
 * which may leave by a long jump.
 */

#include "php.h"

static zend_object_handlers by_value;

/* False if the method threw. */
static bool content(zend_object *object, zval *result)
{
    zend_call_known_instance_method_with_0_params(object->ce->__serialize, object, result);

    if (Z_TYPE_P(result) == IS_ARRAY) {
        return true;
    }

    zval_ptr_dtor(result);
    return false;
}

static int compare(zval *left, zval *right)
{
    zval left_content, right_content;
    int order = ZEND_UNCOMPARABLE;

    if (Z_TYPE_P(left) != IS_OBJECT || Z_TYPE_P(right) != IS_OBJECT || Z_OBJCE_P(left) != Z_OBJCE_P(right)) {
        return zend_std_compare_objects(left, right);
    }

    if (content(Z_OBJ_P(left), &left_content)) {
        if (content(Z_OBJ_P(right), &right_content)) {
            order = zend_compare(&left_content, &right_content);
            zval_ptr_dtor(&right_content);
        }

        zval_ptr_dtor(&left_content);
    }

    return order;
}

static zend_array *properties_for(zend_object *object, zend_prop_purpose purpose)
{
    zval result;

    if (purpose != ZEND_PROP_PURPOSE_ARRAY_CAST && purpose != ZEND_PROP_PURPOSE_VAR_EXPORT) {
        return zend_std_get_properties_for(object, purpose);
    }

    return content(object, &result) ? Z_ARR(result) : zend_new_array(0);
}

void flow_init_by_value(void)
{
    by_value = std_object_handlers;
    by_value.compare = compare;
    by_value.get_properties_for = properties_for;
}

void flow_compare_by_value(zend_object *object)
{
    if (object->handlers == &std_object_handlers && object->ce->__serialize != NULL) {
        object->handlers = &by_value;
    }
}
