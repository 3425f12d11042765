<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Markup\Elements;
use Flow\ETL\Functions\ScalarFunction;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait MarkupMethods
{
    /** The XML elements that an XPath finds from this one; null for none. */
    public function xpath(string $string): BuiltinFunction
    {
        return Elements::call(__FUNCTION__, $this, $string);
    }

    /** The first HTML element inside this one that matches a CSS selector. */
    public function htmlQuerySelector(mixed $path): BuiltinFunction
    {
        return Elements::call(__FUNCTION__, $this, $path);
    }

    /** All HTML elements inside this one that match a CSS selector; null for none. */
    public function htmlQuerySelectorAll(mixed $path): BuiltinFunction
    {
        return Elements::call(__FUNCTION__, $this, $path);
    }

    /** The text inside an element. */
    public function domElementValue(): BuiltinFunction
    {
        return Elements::call(__FUNCTION__, $this);
    }

    /** The value of an attribute; null if it is absent. */
    public function domElementAttributeValue(mixed $attribute): BuiltinFunction
    {
        return Elements::call(__FUNCTION__, $this, $attribute);
    }

    /** How many attributes an element has. */
    public function domElementAttributesCount(): BuiltinFunction
    {
        return Elements::call(__FUNCTION__, $this);
    }

    /** The URI of an element's namespace, or of the one declared as `$attribute`, such as `xmlns:g`. */
    public function domElementNamespace(mixed $attribute = null): BuiltinFunction
    {
        return Elements::call(__FUNCTION__, $this, $attribute ?? '');
    }

    /** The element around one that this expression has found. */
    public function domElementParent(): BuiltinFunction
    {
        return Elements::call(__FUNCTION__, $this);
    }

    /** The element after one that this expression has found. */
    public function domElementNextSibling(): BuiltinFunction
    {
        return Elements::call(__FUNCTION__, $this);
    }

    /** The element before one that this expression has found. */
    public function domElementPreviousSibling(): BuiltinFunction
    {
        return Elements::call(__FUNCTION__, $this);
    }
}
