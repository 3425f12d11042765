<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Arrow;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;

/**
 * A column in Arrow's layout. Floe and cache files store these bytes, so they may never change.
 *
 * @internal
 */
final class EncodedColumn
{
    private const MAX_I32 = 0x7FFF_FFFF;

    /** @var list<int> the length and then the null count of each node, in pre-order */
    public array $nodes = [];

    /** @var list<string> */
    public array $buffers = [];

    /** @param list<mixed> $physicals */
    public function __construct(Type $type, array $physicals)
    {
        $this->node($type, $physicals);
    }

    /** @param array<int, mixed> $values keyed by position */
    private function node(Type $type, array $values): void
    {
        $kind = ColumnKind::of($type);
        $nulls = \array_keys($values, null, true);
        \array_push($this->nodes, \count($values), \count($nulls));

        if ($kind === ColumnKind::Null) {
            return;
        }

        $blank = $nulls === [] ? 0 : self::blank($kind, $type);

        foreach ($nulls as $position) {
            $values[$position] = $blank;
        }

        $this->buffers[] = $nulls === [] ? '' : Bitmap::pack($nulls, count($values));

        if ($kind->isNested()) {
            /** @var list<array<array-key, mixed>> $values */
            $this->containers($kind, Nodes::children($type), $values);
        } else {
            /** @var list<scalar> $values */
            $this->scalars($kind, $values);
        }
    }

    /** @return list<null>|string|int|false what a null is stored as */
    private static function blank(ColumnKind $kind, Type $type): array|string|int|false
    {
        return match ($kind) {
            ColumnKind::Structure => array_map(static fn(): null => null, Nodes::children($type)),
            ColumnKind::List, ColumnKind::Map => [],
            ColumnKind::Uuid => str_repeat("\0", 16),
            ColumnKind::Decimal => '0',
            ColumnKind::Boolean => false,
            default => Nodes::isText($kind) ? '' : 0,
        };
    }

    /** @param list<scalar> $values */
    private function scalars(ColumnKind $kind, array $values): void
    {
        /** @var list<string> $strings */
        $strings = $values;
        /** @var list<float> $floats */
        $floats = $values;

        if (Nodes::isText($kind)) {
            $this->offsets($values);
        }

        $this->buffers[] = match ($kind) {
            ColumnKind::Integer, ColumnKind::DateTime, ColumnKind::Time => pack('P*', ...$values),
            // Processors disagree on the bits of a NaN, and equal rows must give equal files.
            ColumnKind::Float => pack(
                'e*',
                ...is_nan((float) array_sum($floats)) ? array_map(self::oneNan(...), $values) : $values,
            ),
            ColumnKind::Date => pack('V*', ...array_map(self::days(...), $values)),
            ColumnKind::Boolean => Bitmap::pack(array_keys($values, false, true), count($values)),
            ColumnKind::Decimal => implode('', array_map(Decimal128::pack(...), $strings)),
            default => implode('', $strings),
        };
    }

    /**
     * @param list<Type> $children
     * @param list<array<array-key, mixed>> $values
     */
    private function containers(ColumnKind $kind, array $children, array $values): void
    {
        if ($kind === ColumnKind::Structure) {
            foreach ($children as $index => $field) {
                $this->node($field, array_values(array_column($values, $index)));
            }

            return;
        }

        $this->offsets($values);

        if ($kind === ColumnKind::List) {
            $this->node($children[0], array_values(array_merge(...$values)));

            return;
        }

        [$key, $value] = Nodes::children($children[0]);
        [$keys, $members] = [[], []];

        foreach ($values as $map) {
            /** @var mixed $member */
            foreach ($map as $name => $member) {
                $keys[] = $name;
                $members[] = $member;
            }
        }

        array_push($this->nodes, count($keys), 0);
        $this->buffers[] = '';
        $this->node($key, $keys);
        $this->node($value, $members);
    }

    /** @param list<scalar|array<array-key, mixed>> $values */
    private function offsets(array $values): void
    {
        $offsets = [0];
        $end = 0;

        // PHP has turned a map's key such as "7" into an integer.
        foreach ($values as $value) {
            $end += \is_array($value) ? \count($value) : \strlen((string) $value);
            $offsets[] = $end;
        }

        $this->buffers[] = $end <= self::MAX_I32
            ? pack('V*', ...$offsets)
            : throw new RuntimeException(
                'More than 2 GiB of one column cannot be encoded at once. Use fewer rows or shorter values.',
            );
    }

    private static function oneNan(mixed $value): mixed
    {
        return is_float($value) && is_nan($value) ? NAN : $value;
    }

    private static function days(mixed $days): int
    {
        return is_int($days) && $days <= self::MAX_I32 && $days >= ~self::MAX_I32
            ? $days
            : throw new RuntimeException('A date more than five million years away does not fit 32 bits.');
    }
}
