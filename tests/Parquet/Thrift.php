<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

/** A value in Thrift's compact protocol, in which Parquet stores footers and page headers. */
final class Thrift
{
    private function __construct(
        private readonly int $type,
        public readonly string $bytes,
    ) {}

    public static function long(int $value): self
    {
        return new self(6, self::signed($value));
    }

    /** @param ?int $claimed a count to store instead of the true one */
    public static function list(array $items, ?int $claimed = null): self
    {
        $items = array_map(self::of(...), $items);
        $head = chr(0xf0 | ($items[0]->type ?? 12)) . self::unsigned($claimed ?? count($items));

        return new self(9, $head . implode('', array_column($items, 'bytes')));
    }

    /** An array is a struct, keyed by field number. An integer has 32 bits. */
    public static function of(self|array|string|int $value): self
    {
        return match (true) {
            is_int($value) => new self(5, self::signed($value)),
            is_string($value) => new self(8, self::unsigned(strlen($value)) . $value),
            is_array($value) => self::struct($value),
            default => $value,
        };
    }

    public static function raw(int $type, string $bytes): self
    {
        return new self($type, $bytes);
    }

    public static function unsigned(int $value): string
    {
        for ($bytes = ''; ($value & ~0x7f) !== 0; $value = ($value >> 7) & (PHP_INT_MAX >> 6)) {
            $bytes .= chr(($value & 0x7f) | 0x80);
        }

        return $bytes . chr($value);
    }

    private static function signed(int $value): string
    {
        return self::unsigned(($value << 1) ^ ($value >> 63));
    }

    private static function struct(array $fields): self
    {
        ksort($fields);
        [$bytes, $previous] = ['', 0];

        foreach (array_map(self::of(...), $fields) as $number => $field) {
            $step = $number - $previous;
            $bytes .= $step < 16 ? chr(($step << 4) | $field->type) : chr($field->type) . self::signed($number);
            $bytes .= $field->bytes;
            $previous = $number;
        }

        return new self(12, "{$bytes}\0");
    }
}
