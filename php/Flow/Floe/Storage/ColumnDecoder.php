<?php

declare(strict_types=1);

namespace Flow\Floe\Storage;

use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\Values\Arrow\Bitmap;
use Flow\ETL\Values\Arrow\Decimal128;
use Flow\ETL\Values\Arrow\Nodes;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\NumericStringType;
use Flow\Types\Type\Logical\TimeZoneType;
use Flow\Types\Type\Native\EnumType;
use Flow\Types\Types;
use Flow\Types\Value\Json;
use Flow\Types\Value\Preview;

/** @internal Reads columns of a batch. A backend trusts the physicals that it is given, so every one is checked here. */
final readonly class ColumnDecoder
{
    /** At most what PHP allocates for each value on the way, besides the bytes of strings. */
    private const SCALAR_BYTES = 160;
    private const CONTAINER_BYTES = 512;

    private const LARGE_JSON_BYTES = 4096;

    public function __construct(
        private Batch $batch,
    ) {}

    /**
     * @param array<int, mixed> $absent keyed by the positions at which the parent is null
     * @return array<int, mixed> physicals by position
     */
    public function node(Type $type, int $count, array $absent = []): array
    {
        $bare = Types::bare($type);
        $kind = ColumnKind::of($bare);
        $nullCount = $this->batch->node($count);
        self::reserve($count * ($kind->isNested() ? self::CONTAINER_BYTES : self::SCALAR_BYTES));

        if ($kind === ColumnKind::Null) {
            return array_fill(0, max($count, 0), null);
        }

        $nulls = $this->nulls($count, $nullCount);

        if ($type === $bare && array_diff_key($nulls, $absent) !== []) {
            throw Fault::damaged('it has a null where its type allows none');
        }

        $nulls += $absent;
        $values = match (true) {
            $kind === ColumnKind::Structure => $this->structures(Nodes::children($bare), $count, $nulls),
            $kind->isNested() => $this->containers($kind, Nodes::children($bare)[0], $count),
            Nodes::isText($kind) => self::checked($bare, $this->strings($count), $nulls),
            $bare instanceof DecimalType => self::checked($bare, $this->decimals($count, $bare->scale), $nulls),
            default => $this->fixed($kind, $count),
        };

        return $nulls === [] ? $values : array_replace($values, $nulls);
    }

    /** @return array<int, null> keyed by position */
    private function nulls(int $count, int $claimed): array
    {
        $bytes = $this->batch->buffer();
        $bits = $bytes === '' ? '' : self::bits($bytes, $count);
        $nulls = [];

        for ($position = \strpos($bits, '0'); $position !== false; $position = \strpos($bits, '0', $position + 1)) {
            $nulls[$position] = null;
        }

        return count($nulls) === $claimed
            ? $nulls
            : throw Fault::damaged("it does not have the {$claimed} nulls that it claims");
    }

    private static function bits(string $bytes, int $count): string
    {
        return strlen($bytes) === intdiv($count + 7, 8)
            ? Bitmap::unpack($bytes, $count)
            : throw Fault::damaged('a bitmap of ' . strlen($bytes) . " bytes stands for {$count} values");
    }

    /** @return list<mixed> */
    private function fixed(ColumnKind $kind, int $count): array
    {
        return match ($kind) {
            ColumnKind::Boolean => array_map(boolval(...), str_split(self::bits($this->batch->buffer(), $count))),
            ColumnKind::Uuid => str_split($this->batch->buffer(16 * $count), 16),
            ColumnKind::Date => array_map(
                static fn(int $days): int => ($days << 32) >> 32,
                Layout::unsigned($this->batch->buffer(4 * $count)),
            ),
            default => array_values((array) unpack(
                $kind === ColumnKind::Float ? 'e*' : 'P*',
                $this->batch->buffer(8 * $count),
            )),
        };
    }

    /** @return list<string> */
    private function decimals(int $count, int $scale): array
    {
        /** @var list<int> $halves */
        $halves = $this->fixed(ColumnKind::Integer, 2 * $count);
        $decimals = [];

        for ($index = 0; $index < (2 * $count); $index += 2) {
            $decimals[] = Decimal128::unpack($halves[$index], $halves[$index + 1], $scale);
        }

        return $decimals;
    }

    /** @return list<string> */
    private function strings(int $count): array
    {
        $offsets = $this->offsets($count);
        $bytes = $this->batch->buffer($offsets[$count]);
        self::reserve(2 * strlen($bytes));
        $strings = [];

        for ($index = 0; $index < $count; $index++) {
            $strings[] = \substr($bytes, $offsets[$index], $offsets[$index + 1] - $offsets[$index]);
        }

        return $strings;
    }

    /**
     * @param list<Type> $fields
     * @param array<int, mixed> $absent
     * @return array<int, list<mixed>>
     */
    private function structures(array $fields, int $count, array $absent): array
    {
        $columns = array_map(fn(Type $field): array => $this->node($field, $count, $absent), $fields);
        self::reserve($count * (self::CONTAINER_BYTES + (32 * count($fields))));
        $structures = [];

        for ($position = 0; $position < $count; $position++) {
            $structures[] = \array_values(\array_column($columns, $position));
        }

        return $structures;
    }

    /** @return list<array<array-key, mixed>> */
    private function containers(ColumnKind $kind, Type $child, int $count): array
    {
        $offsets = $this->offsets($count);
        $members = $this->node($child, $offsets[$count]);
        self::reserve(($count * self::CONTAINER_BYTES) + (count($members) * self::SCALAR_BYTES));
        $containers = [];

        for ($index = 0; $index < $count; $index++) {
            /** @var list<array{array-key, mixed}> $slice as it is for a map */
            $slice = \array_slice($members, $offsets[$index], $offsets[$index + 1] - $offsets[$index]);
            $container = $kind === ColumnKind::Map ? \array_column($slice, 1, 0) : $slice;
            $containers[] = \count($container) === \count($slice)
                ? $container
                : throw Fault::damaged('a map has a key twice');
        }

        return $containers;
    }

    /** @return list<int> one more than the count, ascending from 0 */
    private function offsets(int $count): array
    {
        $offsets = Layout::unsigned($this->batch->buffer(4 * ($count + 1)));
        $previous = $offsets[0] === 0 ? 0 : PHP_INT_MAX;

        foreach ($offsets as $offset) {
            $previous = $offset >= $previous ? $offset : throw Fault::damaged('its offsets are out of order');
        }

        return $offsets;
    }

    /**
     * @param list<string> $values
     * @param array<int, mixed> $nulls
     * @return list<string>
     */
    private static function checked(Type $type, array $values, array $nulls): array
    {
        $isValid = match (true) {
            $type instanceof DecimalType => $type->holds(...),
            $type instanceof NumericStringType => $type->isValid(...),
            $type instanceof JsonType => self::isJson(...),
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

    private static function reserve(int $bytes): void
    {
        if (!Headroom::allows($bytes)) {
            throw Fault::outOfMemory();
        }
    }
}
