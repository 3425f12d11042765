<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Comparison;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Arrays\Containers;
use Flow\ETL\Functions\Body;
use Flow\ETL\Functions\Conversion\CommonType;
use Flow\ETL\Functions\Conversion\Conversions;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Parameter;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\String\Characters;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Kernels\Ordering;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Native\ArrayType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Types;

/**
 * Questions about a value, and the greatest or least of several.
 *
 * @internal
 */
final class Checks
{
    public static function isEven(mixed $value): RowFunction
    {
        return RowFunction::of('isEven', [$value], static fn(int $number): bool => ($number % 2) === 0);
    }

    public static function isOdd(mixed $value): RowFunction
    {
        return RowFunction::of('isOdd', [$value], static fn(int $number): bool => ($number % 2) !== 0);
    }

    public static function isEmpty(mixed $value): RowFunction
    {
        return RowFunction::typed('isEmpty', [$value], [Parameter::value], static fn(ScalarFunction $operand): Body => (
            Containers::isContainer(Expressions::type($operand))
                ? new Body(new BooleanType(), static fn(mixed $container): bool => Containers::open($container) === [])
                : new Body(
                    new BooleanType(),
                    static fn(string $text): bool => $text === '',
                    operands: [Parameter::text->accept('isEmpty()', $operand)],
                )
        ));
    }

    public static function isNumeric(mixed $value): RowFunction
    {
        return RowFunction::of('isNumeric', [$value], static fn(mixed $given): bool => is_numeric($given));
    }

    public static function isUtf8(mixed $value): RowFunction
    {
        return RowFunction::of('isUtf8', [$value], Characters::isUtf8(...));
    }

    /** @param array<Type|string> $types */
    public static function isType(mixed $value, array $types): RowFunction
    {
        $wanted = array_map(static fn(Type|string $type): Type => match (true) {
            $type instanceof Type => $type,
            $type === 'null' => new NullType(),
            $type === 'array' => new ArrayType(),
            default => Conversions::named($type),
        }, $types);

        return RowFunction::of(
            'isType',
            [$value],
            static fn(mixed $given): bool => (
                array_filter($wanted, static fn(Type $type): bool => $type->isValid($given)) !== []
            ),
            options: ['types' => array_map(static fn(Type $type): string => $type->toString(), $wanted)],
        );
    }

    /**
     * Nulls are passed over, and the first of equal values wins.
     *
     * @param 'greatest'|'least' $name
     * @param array<mixed> $values
     */
    public static function extreme(string $name, array $values): RowFunction
    {
        $wins = $name === 'greatest' ? 1 : -1;

        return RowFunction::typed(
            $name,
            array_values($values),
            [Parameter::physicalOrNull],
            static function (ScalarFunction ...$given) use ($name, $wins): Body {
                $operands = $given === []
                    ? throw new InvalidArgumentException("{$name}() needs at least one value.")
                    : CommonType::cast("{$name}()", array_values($given));
                $type = Expressions::type($operands[0]);
                $kind = ColumnKind::of($type);

                foreach ($operands as $operand) {
                    TypeErrors::requireOrder("{$name}()", $operand);
                }

                return new Body(
                    array_filter($operands, Expressions::isNullable(...)) === $operands
                        ? Types::optional($type)
                        : $type,
                    static fn(mixed ...$row): mixed => array_reduce($row, static fn(
                        mixed $best,
                        mixed $next,
                    ): mixed => $best === null || Ordering::signs($kind, [$next], [$best], 1)[0] === $wins
                        ? $next
                        : $best),
                    operands: $operands,
                );
            },
        );
    }
}
