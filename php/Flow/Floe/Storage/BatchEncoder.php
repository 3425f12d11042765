<?php

declare(strict_types=1);

namespace Flow\Floe\Storage;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Schema;
use Flow\Floe\Codec;
use Flow\Types\Type;

/** @internal Lays columns out as the body of one batch frame. */
final class BatchEncoder
{
    private string $nodes = '';
    private string $extents = '';
    private string $buffers = '';

    private function __construct(
        private readonly Codec $codec,
    ) {}

    /** @param list<list<mixed>> $rows physicals by position */
    public static function encode(Schema $schema, array $rows, Codec $codec): string
    {
        $batch = new self($codec);

        foreach ($schema->all() as $index => $column) {
            $batch->node($column->type(), array_values(array_column($rows, $index)));
        }

        $counts = pack('V3', count($rows), strlen($batch->nodes) >> 3, strlen($batch->extents) >> 3);
        $directory = $counts . $batch->nodes . $batch->extents;
        $body = $directory . str_repeat("\0", Layout::padding(strlen($directory))) . $batch->buffers;

        return strlen($body) <= Layout::MAX_LENGTH
            ? $body
            : throw new RuntimeException('A row of more than 2 GiB does not fit a Floe file.');
    }

    /** @param array<int, mixed> $values keyed by position */
    private function node(Type $type, array $values): void
    {
        $kind = ColumnKind::of($type);
        $nulls = array_keys($values, null, true);
        $this->nodes .= pack('V2', count($values), count($nulls));

        if ($kind === ColumnKind::Null) {
            return;
        }

        $validity = $nulls === [] ? '' : str_repeat('1', count($values));
        $blank = self::blank($kind, $type);

        foreach ($nulls as $position) {
            $validity[$position] = '0';
            $values[$position] = $blank;
        }

        $this->buffer(Bitmap::pack($validity));

        if ($kind->isNested()) {
            /** @var list<array<array-key, mixed>> $values */
            $this->containers($kind, Layout::children($type), $values);
        } else {
            /** @var list<scalar> $values */
            $this->scalars($kind, $values);
        }
    }

    /** @return list<null>|string|int what a null is stored as */
    private static function blank(ColumnKind $kind, Type $type): array|string|int
    {
        return match ($kind) {
            ColumnKind::Structure => array_map(static fn(): null => null, Layout::children($type)),
            ColumnKind::List, ColumnKind::Map => [],
            ColumnKind::Uuid => str_repeat("\0", 16),
            ColumnKind::Decimal => '0',
            default => Layout::isText($kind) ? '' : 0,
        };
    }

    /** @param list<scalar> $values */
    private function scalars(ColumnKind $kind, array $values): void
    {
        /** @var list<string> $strings */
        $strings = $values;

        if (Layout::isText($kind)) {
            $this->offsets(array_map(strlen(...), $strings));
        }

        $this->buffer(match ($kind) {
            ColumnKind::Integer, ColumnKind::DateTime, ColumnKind::Time => pack('P*', ...$values),
            // Processors disagree on the bits of a NaN, and equal rows must give equal files.
            ColumnKind::Float => pack('e*', ...array_map(self::oneNan(...), $values)),
            ColumnKind::Date => pack('V*', ...array_map(self::days(...), $values)),
            ColumnKind::Boolean => Bitmap::pack(implode('', array_map(intval(...), $values))),
            ColumnKind::Decimal => implode('', array_map(Decimal128::pack(...), $strings)),
            default => implode('', $strings),
        });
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

        $this->offsets(array_map(count(...), $values));
        $members = array_merge(...array_map(array_values(...), $values));

        if ($kind === ColumnKind::List) {
            $this->node($children[0], $members);

            return;
        }

        [$key, $value] = Layout::children($children[0]);
        $keys = array_merge(...array_map(array_keys(...), $values));
        $this->nodes .= pack('V2', count($keys), 0);
        $this->buffer('');
        // PHP has turned a key such as "7" into an integer.
        $this->node($key, ColumnKind::of($key) === ColumnKind::String ? array_map(strval(...), $keys) : $keys);
        $this->node($value, $members);
    }

    /** @param list<int> $lengths */
    private function offsets(array $lengths): void
    {
        $offsets = [0];
        $end = 0;

        foreach ($lengths as $length) {
            $end += $length;
            $offsets[] = $end;
        }

        $this->buffer(pack('V*', ...$offsets));
    }

    private function buffer(string $bytes): void
    {
        if ($bytes === '') {
            $this->extents .= pack('V2', 0, 0);

            return;
        }

        $packed = $this->codec->id() === 0 ? $bytes : $this->codec->encode($bytes);
        $stored = strlen($packed) < strlen($bytes) ? pack('P', strlen($bytes)) . $packed : pack('P', -1) . $bytes;
        $this->extents .= pack('V2', strlen($this->buffers), strlen($stored));
        $this->buffers .= $stored . str_repeat("\0", Layout::padding(strlen($stored)));
    }

    private static function oneNan(mixed $value): mixed
    {
        return is_float($value) && is_nan($value) ? NAN : $value;
    }

    private static function days(mixed $days): int
    {
        return is_int($days) && $days <= Layout::MAX_LENGTH && $days >= ~Layout::MAX_LENGTH
            ? $days
            : throw new RuntimeException('A date more than five million years away does not fit a Floe file.');
    }
}
