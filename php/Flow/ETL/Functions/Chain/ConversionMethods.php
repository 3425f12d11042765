<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Foundation\Hash\Algorithm;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Call;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Conversion\Encodings;
use Flow\ETL\Functions\Identity\Identifiers;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Types\Type;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait ConversionMethods
{
    /** Converts to a type, or to one named such as `'int'`, and fails at a value that does not convert. */
    public function cast(Type|string $type): BuiltinFunction
    {
        return Cast::of($this, $type);
    }

    /**
     * Calls PHP code for each row, with this value as the argument at `$refAlias`, and casts what it returns.
     *
     * @param array<array-key, mixed> $arguments
     * @param int|string $refAlias the position or the name of the parameter that gets this value
     */
    public function call(
        ScalarFunction|callable $callable,
        Type $returnType,
        array $arguments = [],
        int|string $refAlias = 0,
    ): BuiltinFunction {
        $all = is_string($refAlias)
            ? [...$arguments, $refAlias => $this]
            : [...array_slice($arguments, 0, $refAlias), $this, ...array_slice($arguments, $refAlias)];

        return Call::of($callable, $returnType, $all);
    }

    /** The same as `lit()`: this expression takes no part. */
    public function literal(mixed $value): Literal
    {
        return new Literal($value);
    }

    /** The name of an enum case. */
    public function enumName(): BuiltinFunction
    {
        return Encodings::enumName($this);
    }

    /** The value of a backed enum's case. */
    public function enumValue(): BuiltinFunction
    {
        return Encodings::enumValue($this);
    }

    /** The digest of a scalar's text, or of `serialize()` of any other value. */
    public function hash(Algorithm|string $algorithm = 'xxh128'): BuiltinFunction
    {
        return Identifiers::hash($this, $algorithm);
    }

    /** The value as JSON: a container gives json, and anything else text. */
    public function jsonEncode(ScalarFunction|int $flags = JSON_THROW_ON_ERROR): BuiltinFunction
    {
        return Encodings::jsonEncode($this, $flags);
    }

    /** Reads text as json, which a cast to a list, a map or a structure turns into typed values. */
    public function jsonDecode(ScalarFunction|int $flags = JSON_THROW_ON_ERROR): BuiltinFunction
    {
        return Encodings::jsonDecode($this, $flags);
    }
}
