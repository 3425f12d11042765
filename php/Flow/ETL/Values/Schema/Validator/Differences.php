<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema\Validator;

use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Types;

/**
 * How a schema departs from the expected one. Order and metadata do not count.
 *
 * @internal
 */
final class Differences
{
    /** @var list<Definition> */
    public readonly array $missing;

    /** @var list<Definition> */
    public readonly array $extra;

    /** @var list<Definition> the given columns that can hold a value which the expected one cannot */
    public readonly array $misfits;

    public function __construct(
        private readonly Schema $expected,
        Schema $given,
    ) {
        $this->missing = $expected->gracefulRemove(...$given->names())->all();
        $this->extra = $given->gracefulRemove(...$expected->names())->all();
        $this->misfits = array_values(array_filter(
            $given->all(),
            static fn(Definition $column): bool => (
                $expected->has($column->name()) && !self::fits($column, $expected->get($column->name()))
            ),
        ));
    }

    /** @return list<string> */
    public function lines(): array
    {
        return [
            ...array_map(static fn(Definition $column): string => "missing {$column->toString()}", $this->missing),
            ...array_map(static fn(Definition $column): string => "extra {$column->toString()}", $this->extra),
            ...array_map(
                fn(Definition $column): string => (
                    'expected ' . $this->expected->get($column->name())->toString() . ", but got {$column->toString()}"
                ),
                $this->misfits,
            ),
        ];
    }

    private static function fits(Definition $given, Definition $expected): bool
    {
        return ($expected->isNullable() || !$given->isNullable()) && self::holds($expected->type(), $given->type());
    }

    /** At any depth, an optional type also holds its base, and null. */
    private static function holds(Type $expected, Type $given): bool
    {
        if (Types::isNullable($given) && !Types::isNullable($expected) && !$given instanceof NullType) {
            return false;
        }

        [$outer, $inner] = [Types::bare($expected), Types::bare($given)];

        return match (true) {
            $inner instanceof NullType => true,
            $outer instanceof ListType && $inner instanceof ListType => self::holds(
                $outer->element(),
                $inner->element(),
            ),
            $outer instanceof MapType && $inner instanceof MapType => Types::equal($outer->key(), $inner->key())
                && self::holds($outer->value(), $inner->value()),
            $outer instanceof StructureType && $inner instanceof StructureType => array_keys(
                $outer->elements(),
            ) === array_keys($inner->elements())
                && !in_array(false, array_map(self::holds(...), $outer->elements(), $inner->elements()), true),
            default => Types::equal($outer, $inner),
        };
    }
}
