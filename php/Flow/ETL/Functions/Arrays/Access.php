<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Arrays;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Body;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Parameter;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;
use Flow\Types\Value\Json;

/**
 * Reading from containers. Whatever comes out of json is json.
 *
 * @internal
 */
final class Access
{
    /** A null on the way gives null. */
    public static function get(mixed $value, string $path): RowFunction
    {
        $steps = new KeyPath($path);

        return RowFunction::typed(
            'arrayGet',
            [$value],
            [Parameter::physical],
            static fn(ScalarFunction $operand): Body => self::walk(
                $steps,
                Expressions::type(Containers::require('arrayGet()', $operand)),
            ),
            ['path' => $path],
        );
    }

    public static function pathExists(mixed $value, mixed $path): RowFunction
    {
        return RowFunction::of(
            'arrayPathExists',
            [$value, $path],
            static function (array $items, string $path): bool {
                foreach ((new KeyPath($path))->keys as $key) {
                    if ($items === null || !array_key_exists($key, $items)) {
                        return false;
                    }

                    $items = Containers::open($items[$key]);
                }

                return true;
            },
            canFail: true,
        );
    }

    /** These keys of every item. A missing one is null. */
    public static function collection(mixed $value, mixed $keys): RowFunction
    {
        /** @var mixed $constant */
        $constant = $keys instanceof Literal ? $keys->value : $keys;

        if (is_array($constant)) {
            return self::selectEach($value, self::unaliased($constant));
        }

        return RowFunction::typed(
            'arrayGetCollection',
            [$value, $keys],
            [Parameter::container],
            static fn(): Body => Body::ofValues(new JsonType(), static fn(
                array $items,
                array $keys,
            ): array => array_values(array_map(static fn(mixed $item): ?array => self::pick(
                $item,
                self::unaliased($keys),
            ), $items))),
        );
    }

    /** @param array<mixed> $keys of the first item; an empty container gives null */
    public static function collectionFirst(mixed $value, array $keys): RowFunction
    {
        $fields = self::unaliased($keys);

        return RowFunction::typed(
            'arrayGetCollectionFirst',
            [$value],
            [Parameter::container],
            static fn(ScalarFunction $operand): Body => Body::ofValues(
                Types::optional(self::picked(Containers::item(Expressions::type($operand)), $fields)),
                static fn(array $items): ?array => self::pick(array_values($items)[0] ?? null, $fields),
            ),
            ['keys' => array_values($fields)],
        );
    }

    /** @param array<array-key, string> $fields the key behind each field of the result */
    public static function select(mixed $value, array $fields): RowFunction
    {
        return RowFunction::typed(
            'select',
            [$value],
            [Parameter::container],
            static fn(ScalarFunction $operand): Body => Body::ofValues(
                self::picked(Expressions::type($operand), $fields),
                static fn(array $items): ?array => self::pick($items, $fields),
            ),
            ['keys' => array_values($fields)],
        );
    }

    /** @param array<array-key, string> $fields */
    public static function selectEach(mixed $value, array $fields): RowFunction
    {
        return RowFunction::typed(
            'arrayGetCollection',
            [$value],
            [Parameter::container],
            static fn(ScalarFunction $operand): Body => Body::ofValues(
                new ListType(self::picked(Containers::item(Expressions::type($operand)), $fields)),
                static fn(array $items): array => array_map(static fn(mixed $item): ?array => self::pick(
                    $item,
                    $fields,
                ), $items),
            ),
            ['keys' => array_values($fields)],
        );
    }

    private static function walk(KeyPath $path, Type $type): Body
    {
        $lookups = [];
        $mayLack = [];
        $nullable = false;
        $canFail = false;
        $firstInJson = null;

        foreach ($path->keys as $step => $key) {
            $container = Types::bare($type);
            $fields = $container instanceof StructureType ? $container->elements() : null;

            if ($fields === null ? !Containers::isContainer($container) : !array_key_exists($key, $fields)) {
                return $path->optional[$step]
                    ? new Body(new NullType(), static fn(): mixed => null)
                    : throw $path->impossible($step, $container);
            }

            $firstInJson ??= ColumnKind::of($container) === ColumnKind::Json ? $step : null;
            $lookups[] = $fields === null ? $key : array_flip(array_keys($fields))[$key];
            $member = $container instanceof MapType ? $container->members[$key] ?? null : null;
            $mayLack[] = $path->optional[$step] || $member !== null;
            $type = $member ?? $fields[$key] ?? Containers::item($container);
            $nullable = $nullable || Types::isNullable($type) || $fields === null && $path->optional[$step];
            $canFail = $canFail || $fields === null;
        }

        $read = static function (mixed $value) use ($path, $lookups, $mayLack, $firstInJson): mixed {
            foreach ($lookups as $step => $lookup) {
                $items = Containers::open($step === $firstInJson ? new Json((string) $value) : $value) ?? [];

                if (!isset($items[$lookup])) {
                    return $mayLack[$step] || array_key_exists($lookup, $items) ? null : throw $path->missing($step);
                }

                /** @var mixed $value */
                $value = $items[$lookup];
            }

            return $firstInJson === null ? $value : Json::encode($value)->toString();
        };

        return new Body($nullable ? Types::optional($type) : $type, $read, $canFail);
    }

    /**
     * @param array<mixed> $keys
     * @return array<array-key, string>
     */
    private static function unaliased(array $keys): array
    {
        $names = array_map((new StringType())->cast(...), $keys);

        return array_combine($names, $names);
    }

    /**
     * @param array<array-key, string> $fields
     * @return ?array<array-key, mixed>
     */
    private static function pick(mixed $container, array $fields): ?array
    {
        $items = $container === null ? null : Containers::items($container);

        return $items === null ? null : array_map(static fn(string $key): mixed => $items[$key] ?? null, $fields);
    }

    /** @param array<array-key, string> $fields */
    private static function picked(Type $from, array $fields): Type
    {
        $container = Types::bare($from);

        if (!Containers::isContainer($container)) {
            throw new InvalidArgumentException(
                "Cannot pick keys from {$container->toString()}. It takes structures, maps or json.",
            );
        }

        $picked = new StructureType(array_map(static fn(string $key): Type => $container instanceof StructureType
            ? $container->elements()[$key] ?? new NullType()
            : Types::optional(Containers::item($container)), $fields));

        return Types::isNullable($from) ? Types::optional($picked) : $picked;
    }
}
