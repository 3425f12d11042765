<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Arrays;

use Closure;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\ArraySort\Sort;
use Flow\ETL\Functions\Body;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Parameter;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\String\StringStyles;
use Flow\ETL\Functions\TypeErrors;
use Flow\Types\Type;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;

/**
 * Sorting and renaming, which reach into nested containers. Each has one walk over types and a like one over values.
 *
 * @internal
 */
final class Rearranging
{
    private const BY_VALUE = [Sort::sort, Sort::rsort, Sort::asort, Sort::arsort];

    public static function sort(mixed $value, ?Sort $order, mixed $flags, mixed $recursive): RowFunction
    {
        $order ??= Sort::sort;
        $define = static function (ScalarFunction $operand, ScalarFunction $flags, ScalarFunction $recursive) use (
            $order,
        ): Body {
            // Any other flags say which order is meant.
            if (
                in_array($order, self::BY_VALUE, true)
                && $flags instanceof Literal
                && $flags->physical === SORT_REGULAR
            ) {
                TypeErrors::requireMeantOrder('arraySort()', $operand, Containers::item(Expressions::type($operand)));
            }

            // Both decide the type of the result.
            $type =
                $flags instanceof Literal && $recursive instanceof Literal
                    ? self::sortedType(
                        Expressions::type($operand),
                        $order,
                        (int) $flags->physical,
                        $recursive->physical === true,
                    )
                    : new JsonType();

            return Body::ofValues($type, static fn(array $items, int $flags, bool $deep): array => self::sorted(
                $items,
                $order,
                $flags,
                $deep,
            ));
        };

        return RowFunction::typed(
            'arraySort',
            [$value, $flags ?? SORT_REGULAR, $recursive],
            [Parameter::container, Parameter::integer, Parameter::boolean],
            $define,
            ['order' => $order->value],
            deterministic: $order !== Sort::shuffle,
        );
    }

    public static function restyleKeys(mixed $value, StringStyles|string $style): RowFunction
    {
        $style = is_string($style) ? StringStyles::fromString($style) : $style;

        return RowFunction::typed(
            'array_keys_style_convert',
            [$value],
            [Parameter::container],
            static fn(ScalarFunction $operand): Body => Body::ofValues(
                self::restyledType(Expressions::type($operand), $style),
                static fn(array $items): array => self::restyled($items, $style),
            ),
            ['style' => $style->value],
        );
    }

    /** The renamed key moves to the end. A step `*` stands for every item. */
    public static function renameKey(mixed $value, string $path, string $name): RowFunction
    {
        $steps = new KeyPath($path);

        return RowFunction::typed(
            'array_key_rename',
            [$value],
            [Parameter::container],
            static fn(ScalarFunction $operand): Body => Body::ofValues(
                self::renamedType(Expressions::type($operand), $steps, 0, $name),
                static fn(array $items): array => self::renamed($items, $steps, 0, $name),
            ),
            ['path' => $path, 'name' => $name],
        );
    }

    private static function sortedType(Type $type, Sort $order, int $flags, bool $deep): Type
    {
        $inner = $deep
            ? self::eachType($type, static fn(Type $item): Type => self::sortedType($item, $order, $flags, true))
            : $type;

        /** @var array<array-key, Type> $fields */
        $fields = $inner instanceof StructureType && in_array($order, [Sort::ksort, Sort::krsort], true)
            ? $order->apply($inner->elements(), $flags)
            : [];

        return match (true) {
            $fields !== [] => new StructureType($fields),
            in_array($order, [Sort::sort, Sort::rsort, Sort::shuffle], true) => Containers::ofItems(null, $inner),
            $order === Sort::ksort && $inner instanceof ListType && $flags === SORT_REGULAR => $inner,
            default => Containers::ofItems(Containers::key($inner), $inner),
        };
    }

    /**
     * @param array<array-key, mixed> $items
     * @return array<array-key, mixed>
     */
    private static function sorted(array $items, Sort $order, int $flags, bool $deep): array
    {
        return $order->apply(
            $deep
                ? self::each($items, static fn(array $inner): array => self::sorted($inner, $order, $flags, true))
                : $items,
            $flags,
        );
    }

    private static function restyledType(Type $type, StringStyles $style): Type
    {
        $inner = self::eachType($type, static fn(Type $item): Type => self::restyledType($item, $style));

        return $inner instanceof StructureType
            ? new StructureType(self::withStyle($inner->elements(), $style))
            : $inner;
    }

    /**
     * @param array<array-key, mixed> $items
     * @return array<array-key, mixed>
     */
    private static function restyled(array $items, StringStyles $style): array
    {
        return self::withStyle(self::each($items, static fn(array $inner): array => self::restyled(
            $inner,
            $style,
        )), $style);
    }

    private static function renamedType(Type $type, KeyPath $path, int $step, string $name): Type
    {
        $key = $path->keys[$step];
        $last = $step === (count($path->keys) - 1);
        $deeper = static fn(Type $item): Type => self::renamedType($item, $path, $step + 1, $name);

        if ($key === '*' && !$last) {
            return self::eachType($type, $deeper);
        }

        if (!$type instanceof StructureType) {
            return match (true) {
                $last => Containers::ofItems(new StringType(), $type),
                // One item would differ in type from the others.
                default => Types::equal(self::eachType($type, $deeper), $type) ? $type : new JsonType(),
            };
        }

        $fields = $type->elements();

        return match (true) {
            !array_key_exists($key, $fields) => $path->optional[$step] ? $type : throw $path->impossible($step, $type),
            $last => new StructureType(self::withKey(array_diff_key($fields, [$key => true]), $name, $fields[$key])),
            !Containers::isContainer($fields[$key]) => throw $path->impossible($step + 1, $fields[$key]),
            default => new StructureType(array_replace($fields, [$key => self::inside($fields[$key], $deeper)])),
        };
    }

    /**
     * @param array<array-key, mixed> $items
     * @return array<array-key, mixed>
     */
    private static function renamed(array $items, KeyPath $path, int $step, string $name): array
    {
        $key = $path->keys[$step];
        $last = $step === (count($path->keys) - 1);
        $deeper = static fn(array $inner): array => self::renamed($inner, $path, $step + 1, $name);

        return match (true) {
            $key === '*' && !$last => self::each($items, $deeper),
            !array_key_exists($key, $items) => $path->optional[$step] ? $items : throw $path->missing($step),
            $last => self::withKey(array_diff_key($items, [$key => true]), $name, $items[$key]),
            default => array_replace($items, self::each([$key => $items[$key]], $deeper)),
        };
    }

    /**
     * @template T
     * @param array<array-key, T> $items
     * @return array<array-key, T>
     */
    private static function withStyle(array $items, StringStyles $style): array
    {
        $styled = [];

        foreach ($items as $key => $item) {
            $name = is_int($key) ? $key : $style->convert($key);
            $styled[$name] = array_key_exists($name, $styled) ? throw self::taken($name) : $item;
        }

        return $styled;
    }

    /**
     * @template T
     * @param array<array-key, T> $items
     * @param T $item
     * @return array<array-key, T>
     */
    private static function withKey(array $items, string $key, mixed $item): array
    {
        return array_key_exists($key, $items) ? throw self::taken($key) : $items + [$key => $item];
    }

    private static function taken(int|string $key): InvalidArgumentException
    {
        return new InvalidArgumentException("Two keys would be named \"{$key}\", and one value would be lost.");
    }

    /**
     * Changes the items that are containers. An empty one is left alone, so that `{}` does not become `[]`.
     *
     * @param array<array-key, mixed> $items
     * @param Closure(array<array-key, mixed>): array<array-key, mixed> $change
     * @return array<array-key, mixed>
     */
    private static function each(array $items, Closure $change): array
    {
        return array_map(static function (mixed $item) use ($change): mixed {
            $inner = Containers::open($item) ?? [];

            return $inner === [] ? $item : $change($inner);
        }, $items);
    }

    /** @param Closure(Type): Type $change */
    private static function eachType(Type $type, Closure $change): Type
    {
        return match (true) {
            $type instanceof ListType => new ListType(self::inside($type->element(), $change)),
            $type instanceof MapType => new MapType($type->key(), self::inside($type->value(), $change)),
            $type instanceof StructureType => new StructureType(array_map(static fn(Type $field): Type => self::inside(
                $field,
                $change,
            ), $type->elements())),
            default => $type,
        };
    }

    /** @param Closure(Type): Type $change applies to a container only, and keeps it optional */
    private static function inside(Type $item, Closure $change): Type
    {
        $changed = Containers::isContainer($item) ? $change(Types::bare($item)) : $item;

        return Types::isNullable($item) ? Types::optional($changed) : $changed;
    }
}
