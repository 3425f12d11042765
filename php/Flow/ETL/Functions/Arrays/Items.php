<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Arrays;

use DateTimeInterface;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\Body;
use Flow\ETL\Functions\Conversion\CommonType;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Parameter;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;
use Flow\Types\Value\Serialized;
use Flow\Types\Value\Temporal;

/**
 * Builds containers from the items of others.
 *
 * @internal
 */
final class Items
{
    /** Nothing is converted, but two objects of equal content are the same. */
    public static function same(mixed $left, mixed $right): bool
    {
        return match (true) {
            $left instanceof DateTimeInterface && $right instanceof DateTimeInterface => Temporal::micros(
                $left,
            ) === Temporal::micros($right),
            is_scalar($left) || $left === null => $left === $right,
            default => Serialized::of($left) === Serialized::of($right),
        };
    }

    /** @param array<array-key, mixed> $elements by field name */
    public static function structure(array $elements): RowFunction
    {
        $names = array_keys($elements);

        return RowFunction::typed(
            'structure',
            array_values($elements),
            [Parameter::physicalOrNull],
            static fn(ScalarFunction ...$fields): Body => new Body(
                new StructureType(array_combine($names, array_map(
                    static fn(ScalarFunction $field): Type => $field->returns(),
                    $fields,
                ))),
                static fn(mixed ...$values): array => $values,
            ),
            ['names' => $names],
        );
    }

    /** @param list<mixed> $items at least one; they are brought to one type */
    public static function listOf(string $user, array $items): RowFunction
    {
        return RowFunction::typed('list', $items, [Parameter::physicalOrNull], static function (
            ScalarFunction $first,
            ScalarFunction ...$others,
        ) use ($user): Body {
            $operands = CommonType::cast($user, [$first, ...array_values($others)]);
            $type = CommonType::shared($operands);

            return new Body(
                new ListType(
                    array_filter($operands, Expressions::isNullable(...)) === [] ? $type : Types::optional($type),
                ),
                static fn(mixed ...$values): array => $values,
                operands: $operands,
            );
        });
    }

    public static function keys(mixed $value): RowFunction
    {
        return RowFunction::typed(
            'arrayKeys',
            [$value],
            [Parameter::container],
            static fn(ScalarFunction $operand): Body => Body::ofValues(
                new ListType(Containers::key(Expressions::type($operand))),
                static fn(array $items): array => array_keys($items),
            ),
        );
    }

    public static function values(mixed $value): RowFunction
    {
        return RowFunction::typed(
            'arrayValues',
            [$value],
            [Parameter::container],
            static fn(ScalarFunction $operand): Body => Body::ofValues(
                Containers::ofItems(null, Expressions::type($operand)),
                array_values(...),
            ),
        );
    }

    /**
     * A list closes its gaps.
     *
     * @param 'arrayKeep'|'arrayFilter' $name
     */
    public static function sift(string $name, mixed $value, mixed $sought): RowFunction
    {
        return RowFunction::typed(
            $name,
            [$value, $sought],
            [Parameter::container, Parameter::valueOrNull],
            static function (ScalarFunction $operand) use ($name): Body {
                $type = Expressions::type($operand);

                return Body::ofValues(
                    $type instanceof StructureType ? Containers::ofItems(new StringType(), $type) : $type,
                    static function (array $items, mixed $sought) use ($name, $type): array {
                        $kept = array_filter(
                            $items,
                            static fn(mixed $item): bool => self::same($item, $sought) === ($name === 'arrayKeep'),
                        );

                        return !$type instanceof MapType && array_is_list($items) ? array_values($kept) : $kept;
                    },
                );
            },
        );
    }

    public static function combine(mixed $keys, mixed $values): RowFunction
    {
        return RowFunction::typed('combine', [$keys, $values], [Parameter::container], static function (
            ScalarFunction $keys,
            ScalarFunction $values,
        ): Body {
            $key = Types::bare(Containers::item(Expressions::type($keys)));

            return Body::ofValues(
                Containers::ofItems($key instanceof IntegerType ? $key : new StringType(), Expressions::type($values)),
                static fn(array $keys, array $values): array => (
                    count($keys) === count($values)
                        ? array_combine(array_map((new StringType())->cast(...), $keys), $values)
                        : throw new EvaluationException(sprintf(
                            'There are %d keys for %d values.',
                            count($keys),
                            count($values),
                        ))
                ),
            );
        });
    }

    /** As PHP's `array_merge()`, but the numeric field names of structures stay. */
    public static function merge(mixed $left, mixed $right): RowFunction
    {
        return RowFunction::typed('arrayMerge', [$left, $right], [Parameter::container], static function (
            ScalarFunction $left,
            ScalarFunction $right,
        ): Body {
            $first = self::shape($left, $right);
            $second = self::shape($right, $left);

            if ($first instanceof StructureType && $second instanceof StructureType) {
                return Body::ofValues(
                    new StructureType(array_replace($first->elements(), $second->elements())),
                    array_replace(...),
                );
            }

            $key = match (true) {
                $first instanceof ListType && $second instanceof ListType => null,
                default => Types::merge(Containers::key($first), Containers::key($second)),
            };

            return Body::ofValues(Containers::ofItems($key, $first, $second), array_merge(...));
        });
    }

    /** Merges the items, which are containers themselves. Null ones are passed over. */
    public static function mergeCollection(mixed $value): RowFunction
    {
        return RowFunction::typed(
            'arrayMergeCollection',
            [$value],
            [Parameter::container],
            static function (ScalarFunction $operand): Body {
                $item = Types::bare(Containers::item(Expressions::type($operand)));

                if (!Containers::isContainer($item)) {
                    throw TypeErrors::operand(
                        'arrayMergeCollection()',
                        'a list of lists, maps or structures',
                        $operand,
                    );
                }

                return Body::ofValues(
                    $item instanceof StructureType ? Types::optional($item) : $item,
                    static function (array $items) use ($item): ?array {
                        $parts = array_map(
                            Containers::items(...),
                            array_values(array_filter($items, static fn(mixed $part): bool => $part !== null)),
                        );

                        return $item instanceof StructureType ? array_pop($parts) : array_merge(...$parts);
                    },
                );
            },
        );
    }

    public static function reverse(mixed $value, bool $preserveKeys): RowFunction
    {
        return RowFunction::typed(
            'arrayReverse',
            [$value],
            [Parameter::container],
            static function (ScalarFunction $operand) use ($preserveKeys): Body {
                $type = Expressions::type($operand);

                return Body::ofValues(
                    match (true) {
                        $type instanceof StructureType => new StructureType(array_reverse($type->elements(), true)),
                        $type instanceof ListType && $preserveKeys => new MapType(new IntegerType(), $type->element()),
                        default => $type,
                    },
                    static fn(array $items): array => array_reverse(
                        $items,
                        $preserveKeys || $type instanceof StructureType,
                    ),
                );
            },
            ['preserveKeys' => $preserveKeys],
        );
    }

    /** The keys of a constant are known, so it can add fields to a structure; an empty one fits any container. */
    private static function shape(ScalarFunction $operand, ScalarFunction $other): Type
    {
        $type = Expressions::type($operand);

        return match (true) {
            !$operand instanceof Literal || !is_array($operand->value) => $type,
            $operand->value === [] => Expressions::kind($other) === ColumnKind::Structure
                ? new StructureType([])
                : Expressions::type($other),
            $type instanceof MapType
                && $type->key() instanceof StringType
                && Expressions::kind($other) !== ColumnKind::Map
                => new StructureType(array_fill_keys(array_keys($operand->value), $type->value())),
            default => $type,
        };
    }
}
