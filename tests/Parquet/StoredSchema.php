<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

/** The schema in a file's footer, read without the engine. The numbers are those of parquet.thrift. */
final class StoredSchema
{
    private const LOGICAL = [
        1 => 'STRING',
        2 => 'MAP',
        3 => 'LIST',
        5 => 'DECIMAL',
        6 => 'DATE',
        7 => 'TIME',
        8 => 'TIMESTAMP',
        12 => 'JSON',
        14 => 'UUID',
    ];

    private int $position = 0;

    private function __construct(
        private readonly string $footer,
    ) {}

    /** In the notation of `Schema::toString()`. */
    public static function text(string $path): string
    {
        $bytes = file_get_contents($path);
        $length = unpack('V', substr($bytes, -8))[1];
        $elements = (new self(substr($bytes, -8 - $length, $length)))->struct(lastField: 2)[2];

        return implode("\n", self::children(array_shift($elements), $elements));
    }

    private static function children(array $parent, array &$elements): array
    {
        $children = [];

        while (count($children) < $parent[5]) {
            $element = array_shift($elements);
            // The repeated group inside a list or a map is not shown.
            $inner = $element[3] === 2 ? self::children($element, $elements) : [self::column($element, $elements)];
            $children[] = implode('; ', $inner);
        }

        return $children;
    }

    private static function column(array $element, array &$elements): string
    {
        $logical = isset($element[10]) ? self::LOGICAL[array_key_first($element[10])] : null;
        $digits = $logical === 'DECIMAL' ? "({$element[8]},{$element[7]})" : '';

        return (
            ['required', 'optional'][$element[3]]
            . ' '
            . (
                isset($element[1])
                    ? [
                        'boolean',
                        'int32',
                        'int64',
                        'int96',
                        'float',
                        'double',
                        'byte_array',
                        'fixed_len_byte_array',
                    ][$element[1]]
                    : 'group'
            )
            . " {$element[4]}"
            . ($logical === null ? '' : " ({$logical}{$digits})")
            . (isset($element[1]) ? '' : ' { ' . implode('; ', self::children($element, $elements)) . ' }')
        );
    }

    private function struct(?int $lastField = null): array
    {
        for ($fields = [], $number = 0; $number !== $lastField && ($head = $this->byte()) !== 0;) {
            $number = ($head >> 4) === 0 ? $this->value(5) : $number + ($head >> 4);
            $fields[$number] = $this->value($head & 15);
        }

        return $fields;
    }

    private function value(int $type): mixed
    {
        return match ($type) {
            1, 2 => $type === 1,
            5 => $this->unsigned() >> 1,
            8 => $this->bytes($this->unsigned()),
            9 => $this->list($this->byte()),
            12 => $this->struct(),
        };
    }

    private function list(int $head): array
    {
        return array_map(
            $this->value(...),
            array_fill(0, ($head >> 4) === 15 ? $this->unsigned() : $head >> 4, $head & 15),
        );
    }

    private function unsigned(): int
    {
        $byte = $this->byte();

        return $byte < 0x80 ? $byte : ($byte & 0x7f) | ($this->unsigned() << 7);
    }

    private function byte(): int
    {
        return ord($this->bytes(1));
    }

    private function bytes(int $count): string
    {
        $this->position += $count;

        return substr($this->footer, $this->position - $count, $count);
    }
}
