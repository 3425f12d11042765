<?php

declare(strict_types=1);

namespace Flow\Types;

use Flow\Types\Type\Check;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\StringType;

/**
 * Types a PHP value by what it is, never by what its text looks like.
 *
 * @internal
 */
final class TypeDetector
{
    public static function detect(mixed $value): Type
    {
        return match (true) {
            $value === null => new NullType(),
            is_int($value) => new IntegerType(),
            is_string($value) => new StringType(),
            is_float($value) => new FloatType(),
            is_bool($value) => new BooleanType(),
            is_array($value) => CompositeDetector::ofArray($value),
            is_object($value) => CompositeDetector::ofObject($value),
            default => Check::Resource,
        };
    }
}
