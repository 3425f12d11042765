<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Kernels\Accumulator\DigestSum;

/** How many rows there were, and the sum of their digests. */
final class Hash
{
    /** @param string $value 32 hex digits */
    public function __construct(
        public readonly int $rows,
        public readonly string $value,
    ) {
        if ($rows < 0 || preg_match('/^[0-9a-f]{32}$/D', $value) !== 1) {
            throw new InvalidArgumentException(
                'A hash needs 0 or more "rows", and a "value" of 32 lower-case hex digits.',
            );
        }
    }

    public static function empty(): self
    {
        return new self(0, DigestSum::ZERO);
    }

    /** @param array<array-key, mixed> $data from `normalize()` */
    public static function fromArray(array $data): self
    {
        return new self(
            is_int($data['rows'] ?? null) ? $data['rows'] : -1,
            is_string($data['value'] ?? null) ? $data['value'] : '',
        );
    }

    /** That of the rows of both. */
    public function plus(self $other): self
    {
        return new self($this->rows + $other->rows, DigestSum::of($this->value, $other->value));
    }

    /** @return array{rows: int, value: string} */
    public function normalize(): array
    {
        return ['rows' => $this->rows, 'value' => $this->value];
    }
}
