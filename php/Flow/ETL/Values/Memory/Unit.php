<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Memory;

use Flow\ETL\Foundation\Resources;

/** An amount of memory. Kilobytes, megabytes and gigabytes count in thousands. */
final class Unit
{
    private function __construct(
        private readonly int $bytes,
    ) {}

    public static function fromBytes(int $bytes): self
    {
        return new self($bytes);
    }

    public static function fromKb(int $kb): self
    {
        return new self($kb * 1000);
    }

    public static function fromMb(int $mb): self
    {
        return new self($mb * 1_000_000);
    }

    public static function fromGb(int $gb): self
    {
        return new self($gb * 1_000_000_000);
    }

    /** A size such as "64M" or "2GiB". */
    public static function fromString(string $memoryString): self
    {
        return new self(Resources::bytes($memoryString, 'The argument of Unit::fromString()'));
    }

    public function absolute(): self
    {
        return new self(abs($this->bytes));
    }

    /** Negative if the other is larger. */
    public function diff(self $unit): self
    {
        return new self($this->bytes - $unit->bytes);
    }

    /** So many hundredths of this amount, to the nearest byte. */
    public function percentage(int $value): self
    {
        return new self((int) round(($this->bytes * $value) / 100));
    }

    public function isGreaterThan(self $unit): bool
    {
        return $this->bytes > $unit->bytes;
    }

    public function isLowerThan(self $unit): bool
    {
        return $this->bytes < $unit->bytes;
    }

    public function inBytes(): int
    {
        return $this->bytes;
    }

    public function inKb(int $precision = 2): float
    {
        return round($this->bytes / 1000, $precision);
    }

    public function inMb(int $precision = 2): float
    {
        return round($this->bytes / 1_000_000, $precision);
    }

    public function inGb(int $precision = 2): float
    {
        return round($this->bytes / 1_000_000_000, $precision);
    }
}
