<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO;

/**
 * The fields that stand for what is not a child element.
 *
 * @internal
 */
final class Names
{
    /** An element's own text, beside its attributes or children. No element can have this name. */
    public const TEXT = '#text';

    public const ATTRIBUTE_PREFIX = '_';

    /** What holds each item of a list and each entry of a map, and the two parts of an entry. */
    public const ITEM = 'element';
    public const KEY = 'key';
    public const VALUE = 'value';
}
