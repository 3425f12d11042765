<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Values;

use DateTimeZone;
use Flow\ETL\Adapter\CSV\IO\Cells\IsoTimeReader;
use Flow\ETL\Adapter\JSON\IO\Records\Fault;
use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\OptionalType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;
use Flow\Types\Value\Temporal;
use stdClass;

/**
 * Turns what json_decode() gave into physical values, a column at a time. It takes only the plain cases
 * and leaves the others to TextReader.
 *
 * @internal
 */
final class DecodedReader
{
    /** @var array<string, IsoTimeReader> by zone; each remembers what it has parsed */
    private array $times = [];

    /**
     * @param list<mixed> $values
     * @return array{array<int, mixed>, array<int, true>} the physicals, and the positions that it left
     */
    public function column(Type $type, array $values): array
    {
        $bare = Types::bare($type);
        $kind = ColumnKind::of($bare);
        $physicals = match (true) {
            $bare instanceof ListType => $this->containers($bare->element(), $values, ofObjects: false),
            $bare instanceof MapType && $bare->key() instanceof StringType => $this->containers(
                $bare->value(),
                $values,
                ofObjects: true,
            ),
            $bare instanceof StructureType => $this->structures($bare, $values),
            $kind === ColumnKind::Date => $this->timesIn(Temporal::utc())->dates(self::strings($values)),
            $bare instanceof DateTimeType => $this->timesIn($bare->zone())->dateTimes(self::strings($values)),
            default => self::scalars($kind, $values),
        };
        $left = [];

        foreach (array_keys($physicals, null, true) as $position) {
            if ($values[$position] !== null || !$type instanceof OptionalType) {
                $left[$position] = true;
            }
        }

        return [$physicals, $left];
    }

    private function timesIn(DateTimeZone $zone): IsoTimeReader
    {
        return $this->times[$zone->getName()] ??= new IsoTimeReader($zone);
    }

    /**
     * @param list<mixed> $values
     * @return list<?scalar>
     */
    private static function scalars(ColumnKind $kind, array $values): array
    {
        $expected = match ($kind) {
            ColumnKind::Integer, ColumnKind::Time => 'integer',
            ColumnKind::Float => 'double',
            ColumnKind::Boolean => 'boolean',
            ColumnKind::String => 'string',
            default => '',
        };
        $isFloat = $kind === ColumnKind::Float;
        $physicals = [];

        /** @var ?scalar $value */
        foreach ($values as $value) {
            if (\gettype($value) === $expected) {
                $physicals[] = $isFloat && \is_infinite((float) $value) ? null : $value;
            } else {
                $physicals[] =
                    $isFloat && \is_int($value) && \abs($value) < Numbers::EXACT_INTEGERS ? (float) $value : null;
            }
        }

        return $physicals;
    }

    /**
     * @param list<mixed> $values
     * @return list<string>
     */
    private static function strings(array $values): array
    {
        return array_map(static fn(mixed $value): string => \is_string($value) ? $value : '', $values);
    }

    /**
     * @param list<mixed> $values
     * @return list<?array<array-key, mixed>>
     */
    private function containers(Type $member, array $values, bool $ofObjects): array
    {
        $containers = [];
        $members = [];

        /** @var mixed $value */
        foreach ($values as $value) {
            $container = match (true) {
                $value instanceof stdClass => $ofObjects ? (array) $value : null,
                default => \is_array($value) && !$ofObjects ? $value : null,
            };
            $containers[] = $container;
            $members[] = \array_values($container ?? []);
        }

        [$flat, $left] = $this->column($member, array_values(array_merge(...$members)));
        $physicals = [];
        $start = 0;

        foreach ($containers as $container) {
            $count = \count($container ?? []);
            $slice = \array_slice($flat, $start, $count);
            $physicals[] = match (true) {
                $container === null => null,
                $left !== [] && array_intersect_key(array_fill($start, $count, true), $left) !== [] => null,
                $ofObjects => \array_combine(\array_keys($container), $slice),
                default => $slice,
            };
            $start += $count;
        }

        return $physicals;
    }

    /**
     * @param list<mixed> $values
     * @return array<int, ?list<mixed>>
     */
    private function structures(StructureType $type, array $values): array
    {
        $objects = [];

        /** @var mixed $value */
        foreach ($values as $position => $value) {
            if ($value instanceof stdClass && \array_diff_key((array) $value, $type->elements()) === []) {
                $objects[$position] = (array) $value;
            }
        }

        // Every structure has a place for every field, however few the object has.
        if (!Headroom::allows(count($values) * (256 + (48 * count($type->elements()))))) {
            throw Fault::tooSparse();
        }

        $positions = array_keys($objects);
        $structures = array_fill_keys($positions, []);
        $left = [];

        foreach ($type->elements() as $name => $field) {
            [$physicals, $leftInField] = $this->column($field, self::member($objects, $name));
            $left += $leftInField;

            foreach ($positions as $index => $position) {
                $structures[$position][] = $physicals[$index];
            }
        }

        foreach (array_keys($left) as $index) {
            unset($structures[$positions[$index]]);
        }

        return array_replace(array_fill(0, count($values), null), $structures);
    }

    /**
     * @param array<int, array<array-key, mixed>> $objects
     * @return list<mixed>
     */
    public static function member(array $objects, int|string $name): array
    {
        $values = array_values(array_column($objects, $name));

        return count($values) === count($objects)
            ? $values
            : array_values(array_map(static fn(array $object): mixed => $object[$name] ?? null, $objects));
    }
}
