<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Encoding;

use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\Values\Arrow\Bitmap;
use Flow\ETL\Values\Arrow\Decimal128;
use Flow\ETL\Values\Arrow\Nodes;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\MarkupType;
use Flow\Types\Type\Logical\NumericStringType;
use Flow\Types\Type\Logical\TimeZoneType;
use Flow\Types\Type\Native\EnumType;
use Flow\Types\Types;
use Flow\Types\Value\Json;
use Flow\Types\Value\Preview;

/** @internal Reads columns of a batch. A backend trusts the physicals that it is given, so a foreign one is checked here. */
final readonly class ColumnDecoder
{
    /** At most what PHP allocates for each value on the way, besides the bytes of strings. */
    private const SCALAR_BYTES = 160;
    private const CONTAINER_BYTES = 512;

    private const LARGE_JSON_BYTES = 4096;

    public function __construct(
        private BatchReader $batch,
        private bool $isTrusted,
    ) {}

    /**
     * @param array<int, mixed> $absent keyed by the positions at which the parent is null
     * @return list<mixed> physicals
     */
    public function node(Type $type, int $count, array $absent = []): array
    {
        $bare = Types::bare($type);
        $kind = ColumnKind::of($bare);
        $nullCount = $this->batch->node($count);

        if (!$this->isTrusted) {
            self::reserve($count * ($kind->isNested() ? self::CONTAINER_BYTES : self::SCALAR_BYTES));
        }

        if ($kind === ColumnKind::Null) {
            return array_fill(0, max($count, 0), null);
        }

        $nulls = $nullCount === 0 && $this->batch->skipEmpty() ? [] : $this->nulls($count, $nullCount);

        if ($nulls !== [] && $type === $bare && array_diff_key($nulls, $absent) !== []) {
            throw Fault::damaged('it has a null where its type allows none');
        }

        $nulls += $absent;
        $values = match ($kind) {
            ColumnKind::Integer, ColumnKind::DateTime, ColumnKind::Time => $this->numbers('P*', $count),
            ColumnKind::Float => $this->numbers('e*', $count),
            ColumnKind::Boolean => $this->booleans($count),
            ColumnKind::Date => array_map(
                static fn(int $days): int => ($days << 32) >> 32,
                BatchReader::unsigned($this->batch->buffer(4 * $count)),
            ),
            ColumnKind::Uuid => str_split($this->batch->buffer(16 * $count), 16),
            ColumnKind::Structure => $this->structures(Nodes::children($bare), $count, $nulls),
            ColumnKind::List, ColumnKind::Map => $this->containers($kind, Nodes::children($bare)[0], $count),
            ColumnKind::Binary => $this->strings($count),
            default => $this->checked(
                $bare,
                $bare instanceof DecimalType ? $this->decimals($count, $bare->scale) : $this->strings($count),
                $nulls,
            ),
        };

        /** @var list<mixed> */
        return $nulls === [] ? $values : array_replace($values, $nulls);
    }

    /** @return array<int, null> keyed by position */
    private function nulls(int $count, int $claimed): array
    {
        $bytes = $this->batch->buffer();
        $nulls = $bytes === '' ? [] : array_fill_keys(self::zeros($bytes, $count), null);

        return \count($nulls) === $claimed
            ? $nulls
            : throw Fault::damaged("it does not have the {$claimed} nulls that it claims");
    }

    /** @return list<int> */
    private static function zeros(string $bytes, int $count): array
    {
        return strlen($bytes) === intdiv($count + 7, 8)
            ? Bitmap::zeros($bytes, $count)
            : throw Fault::damaged('a bitmap of ' . strlen($bytes) . " bytes stands for {$count} values");
    }

    /** @return list<mixed> */
    private function numbers(string $format, int $count): array
    {
        return \array_values((array) \unpack($format, $this->batch->buffer(8 * $count)));
    }

    /** @return list<bool> */
    private function booleans(int $count): array
    {
        $falses = array_fill_keys(self::zeros($this->batch->buffer(), $count), false);

        return array_values(array_replace(array_fill(0, max($count, 0), true), $falses));
    }

    /** @return list<string> */
    private function decimals(int $count, int $scale): array
    {
        /** @var list<int> $halves */
        $halves = $this->numbers('P*', 2 * $count);
        $decimals = [];

        for ($index = 0; $index < (2 * $count); $index += 2) {
            $decimals[] = Decimal128::unpack($halves[$index], $halves[$index + 1], $scale);
        }

        return $decimals;
    }

    /** @return list<string> */
    private function strings(int $count): array
    {
        $ends = $this->ends($count);
        [$bytes, $offset, $length] = $this->batch->locate($ends[$count] ?? 0);
        $this->reserveValues(2 * $length);
        $strings = [];
        $start = 0;

        foreach ($ends as $end) {
            $strings[] = \substr($bytes, $offset + $start, $end - $start);
            $start = $end;
        }

        return $strings;
    }

    /**
     * @param list<Type> $fields
     * @param array<int, mixed> $absent
     * @return list<list<mixed>>
     */
    private function structures(array $fields, int $count, array $absent): array
    {
        $columns = array_map(fn(Type $field): array => $this->node($field, $count, $absent), $fields);
        $this->reserveValues($count * (self::CONTAINER_BYTES + (32 * count($fields))));

        return Nodes::zip($columns, $count);
    }

    /** @return list<array<array-key, mixed>> */
    private function containers(ColumnKind $kind, Type $child, int $count): array
    {
        $ends = $this->ends($count);
        $total = $ends[$count] ?? 0;

        if ($kind === ColumnKind::Map && $this->nulls($total, $this->batch->node($total)) !== []) {
            throw Fault::damaged('a map has an entry that is null');
        }

        $members = array_map(
            fn(Type $type): array => $this->node($type, $total),
            $kind === ColumnKind::Map ? Nodes::children($child) : [$child],
        );
        $this->reserveValues(($count * self::CONTAINER_BYTES) + ($total * self::SCALAR_BYTES));
        $containers = Nodes::split($ends, ...array_reverse($members));

        return $this->isTrusted
        || $kind === ColumnKind::List
        || array_sum(array_map(count(...), $containers)) === $total
            ? $containers
            : throw Fault::damaged('a map has a key twice');
    }

    /** @return array<int, int> where each value ends, keyed from 1 */
    private function ends(int $count): array
    {
        $offsets = $this->batch->buffer(4 * ($count + 1));
        /** @var array<int, int> $ends */
        $ends = (array) unpack('V*', $offsets, 4);
        $previous = str_starts_with($offsets, "\0\0\0\0") ? 0 : PHP_INT_MAX;

        foreach ($this->isTrusted ? [] : $ends as $end) {
            $previous = $end >= $previous ? $end : throw Fault::damaged('its offsets are out of order');
        }

        return $ends;
    }

    /**
     * @param list<string> $values
     * @param array<int, mixed> $nulls
     * @return list<string>
     */
    private function checked(Type $type, array $values, array $nulls): array
    {
        $isValid = match (true) {
            $type instanceof DecimalType => $type->holds(...),
            $type instanceof NumericStringType => $type->isValid(...),
            $type instanceof JsonType => self::isJson(...),
            $type instanceof MarkupType => $this->isTrusted ? null : $type->holds(...),
            $type instanceof EnumType, $type instanceof TimeZoneType => static fn(string $name): bool => self::isName(
                $type,
                $name,
            ),
            default => null,
        };

        foreach ($isValid === null ? [] : array_unique(array_diff_key($values, $nulls)) as $value) {
            if ($isValid !== null && !$isValid($value)) {
                throw new Fault(sprintf(
                    'it holds %s, which is no value of %s. Either the file is damaged or the type has changed.',
                    Preview::of($value),
                    $type->toString(),
                ));
            }
        }

        return $values;
    }

    private static function isJson(string $text): bool
    {
        if (strlen($text) > self::LARGE_JSON_BYTES) {
            self::reserve(strlen($text) + Headroom::jsonTreeBytes($text));
        }

        return Json::isValid($text);
    }

    private static function isName(EnumType|TimeZoneType $type, string $name): bool
    {
        try {
            return ($type instanceof EnumType ? $type->named($name)->name : $type->cast($name)->getName()) === $name;
        } catch (CastingException) {
            return false;
        }
    }

    /** These bounds are generous, and a trusted batch has been in memory before. */
    private function reserveValues(int $bytes): void
    {
        if (!$this->isTrusted) {
            self::reserve($bytes);
        }
    }

    private static function reserve(int $bytes): void
    {
        if (!Headroom::allows($bytes)) {
            throw Fault::outOfMemory();
        }
    }
}
