<?php

declare(strict_types=1);

namespace Flow\Parquet;

use InvalidArgumentException;

/** Settings of the Parquet writer. Readers accept them and need none. */
final class Options
{
    /** For each number: its default, least and most. */
    private const NUMBERS = [
        'GZIP_COMPRESSION_LEVEL' => [9, 0, 9],
        'PAGE_MAXIMUM_ROWS_COUNT' => [1000, 1, 0x7fff_ffff],
        'PAGE_SIZE_BYTES' => [128 * 1024, 1, 0x7fff_ffff],
        'ROW_GROUP_SIZE_BYTES' => [32 * 1024 * 1024, 1, PHP_INT_MAX],
        'WRITER_VERSION' => [1, 1, 2],
        'ZSTD_COMPRESSION_LEVEL' => [3, 1, 22],
    ];

    /** @var array<string, int|bool> */
    private array $chosen = [];

    public static function default(): self
    {
        return new self();
    }

    public function get(Option $option): int|bool
    {
        return $this->chosen[$option->name] ?? self::NUMBERS[$option->name][0] ?? true;
    }

    public function set(Option $option, int|bool $value): self
    {
        [, $least, $most] = self::NUMBERS[$option->name] ?? [null, null, 0];

        if ($least === null ? !is_bool($value) : !is_int($value) || $value < $least || $value > $most) {
            throw new InvalidArgumentException(sprintf(
                'The Parquet option %s must be %s, but is %s.',
                $option->name,
                $least === null ? 'true or false' : "an integer from {$least} to {$most}",
                var_export($value, true),
            ));
        }

        $this->chosen[$option->name] = $value;

        return $this;
    }
}
