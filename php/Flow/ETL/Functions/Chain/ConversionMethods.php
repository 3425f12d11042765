<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Functions\Call;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Conversion\Encodings;
use Flow\ETL\Functions\Identity\HashAlgorithm;
use Flow\ETL\Functions\Identity\Identifiers;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Types\Type;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait ConversionMethods
{
    public function cast(Type|string $type): Cast
    {
        return Cast::of($this, $type);
    }

    /**
     * @param array<array-key, mixed> $arguments
     * @param int|string $refAlias the position or the name of the parameter that gets this value
     */
    public function call(
        ScalarFunction|callable $callable,
        Type $returnType,
        array $arguments = [],
        int|string $refAlias = 0,
    ): Call {
        $all = is_string($refAlias)
            ? [...$arguments, $refAlias => $this]
            : [...array_slice($arguments, 0, $refAlias), $this, ...array_slice($arguments, $refAlias)];

        return Call::of($callable, $returnType, $all);
    }

    public function literal(mixed $value): Literal
    {
        return new Literal($value);
    }

    public function enumName(): RowFunction
    {
        return Encodings::enumName($this);
    }

    public function enumValue(): RowFunction
    {
        return Encodings::enumValue($this);
    }

    public function hash(HashAlgorithm|string $algorithm = 'xxh128'): RowFunction
    {
        return Identifiers::hash($this, $algorithm);
    }

    public function jsonEncode(ScalarFunction|int $flags = JSON_THROW_ON_ERROR): RowFunction
    {
        return Encodings::jsonEncode($this, $flags);
    }

    /** Gives json. Cast it to a list, a map or a structure to get typed values. */
    public function jsonDecode(ScalarFunction|int $flags = JSON_THROW_ON_ERROR): RowFunction
    {
        return Encodings::jsonDecode($this, $flags);
    }
}
