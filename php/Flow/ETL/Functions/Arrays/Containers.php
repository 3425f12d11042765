<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Arrays;

use Closure;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Values\Column\Physical;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\TypeMerger;
use Flow\Types\Types;
use Flow\Types\Value\Json;
use Flow\Types\Value\Preview;
use stdClass;

/**
 * Lets lists, maps, structures and json be handled alike, as PHP arrays.
 *
 * @internal
 */
final class Containers
{
    /** A null counts as json. */
    public static function require(string $user, ScalarFunction $operand): ScalarFunction
    {
        $kind = Expressions::kind($operand);

        return match (true) {
            $kind->isNested(), $kind === ColumnKind::Json => $operand,
            $kind === ColumnKind::Null => Cast::implicit($operand, new JsonType()),
            default => throw TypeErrors::operand($user, 'a list, a map, a structure or json', $operand),
        };
    }

    public static function isContainer(Type $type): bool
    {
        $kind = ColumnKind::of($type);

        return $kind->isNested() || $kind === ColumnKind::Json;
    }

    /** The literal `[]` is stored as json, but fits beside any container. */
    public static function isEmptyLiteral(ScalarFunction $operand): bool
    {
        return $operand instanceof Literal && $operand->value === [];
    }

    public static function key(Type $container): Type
    {
        return match (true) {
            $container instanceof ListType => new IntegerType(),
            $container instanceof MapType => $container->key(),
            default => new StringType(),
        };
    }

    /** The type that holds any item of these containers: json if nothing narrower does. */
    public static function item(Type ...$containers): Type
    {
        $types = [];

        foreach ($containers as $container) {
            array_push($types, ...match (true) {
                $container instanceof ListType => [$container->element()],
                $container instanceof MapType => [$container->value()],
                $container instanceof StructureType => array_values($container->elements()),
                default => [Types::optional(new JsonType())],
            });
        }

        $common = $types[0] ?? new NullType();

        foreach ($types as $type) {
            $common = TypeMerger::common($common, $type);

            if ($common === null) {
                return Types::optional(new JsonType());
            }
        }

        return $common;
    }

    /** A list or, given a key, a map of the containers' items. Mixed items are one json document instead. */
    public static function ofItems(?Type $key, Type ...$containers): Type
    {
        $item = self::item(...$containers);

        return match (true) {
            ColumnKind::of($item) === ColumnKind::Json => new JsonType(),
            $key === null => new ListType($item),
            default => new MapType($key, $item),
        };
    }

    /** @return array<array-key, mixed> the PHP values in a container, which is itself a PHP value */
    public static function items(mixed $container): array
    {
        return (
            self::open($container) ?? throw new EvaluationException(
                Preview::of($container instanceof Json ? $container->decode() : $container)
                    . ' is not an array or an object.',
            )
        );
    }

    /** @return ?array<array-key, mixed> null if the value is no container */
    public static function open(mixed $value): ?array
    {
        return match (true) {
            is_array($value) => $value,
            $value instanceof stdClass => get_object_vars($value),
            // Objects are decoded as such, so that an empty one does not come back as a list.
            $value instanceof Json => self::open(json_decode($value->toString(), flags: JSON_BIGINT_AS_STRING)),
            default => null,
        };
    }

    /** As `Physical::fromValue()`, except that a scalar which has to be json is encoded, not parsed. */
    public static function physical(Type $type, mixed $value): mixed
    {
        $type = Types::bare($type);

        return match (true) {
            $value === null => null,
            $type instanceof ListType => array_values(self::physicals($type->element(), self::items($value))),
            $type instanceof MapType => self::physicals($type->value(), self::items($value)),
            $type instanceof StructureType => self::fields($type, self::items($value)),
            ColumnKind::of($type) === ColumnKind::Json => ($value instanceof Json
                ? $value
                : Json::encode($value))->toString(),
            default => Physical::fromValue($type, $value),
        };
    }

    /**
     * @param array<array-key, mixed> $values
     * @return array<array-key, mixed>
     */
    public static function physicals(Type $type, array $values): array
    {
        return array_map(static fn(mixed $value): mixed => self::physical($type, $value), $values);
    }

    /**
     * Reads the items of physical containers as physicals of `item()`.
     *
     * @return Closure(mixed): array<array-key, mixed>
     */
    public static function reader(Type $container): Closure
    {
        if ($container instanceof ListType || $container instanceof MapType) {
            return static fn(mixed $physical): array => is_array($physical) ? $physical : [];
        }

        $item = self::item($container);

        return static fn(mixed $physical): array => self::physicals(
            $item,
            self::items(Physical::toValue($container, $physical)),
        );
    }

    /** Json may hold a scalar, and the mixed fields of a structure may not fit json. */
    public static function readerCanFail(Type $container): bool
    {
        return !$container instanceof ListType && !$container instanceof MapType;
    }

    /**
     * @param array<array-key, mixed> $items
     * @return list<mixed>
     */
    private static function fields(StructureType $type, array $items): array
    {
        $fields = [];

        foreach ($type->elements() as $name => $field) {
            $fields[] = self::physical($field, $items[$name] ?? null);
        }

        return $fields;
    }
}
