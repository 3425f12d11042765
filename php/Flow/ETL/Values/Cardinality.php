<?php

declare(strict_types=1);

namespace Flow\ETL\Values;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/** What is known about a number of rows or bytes without reading them. */
final class Cardinality
{
    public const DEFAULT_RELATIVE_ERROR = 0.5;

    /**
     * @param ?int $atMost a bound that is certain
     * @param ?int $estimate may be too high or too low
     * @param float $relativeError by what share the estimate is typically off
     */
    public function __construct(
        public readonly ?int $atMost = null,
        public readonly ?int $estimate = null,
        public readonly float $relativeError = self::DEFAULT_RELATIVE_ERROR,
    ) {
        $least = min($atMost ?? 0, $estimate ?? 0, $relativeError);

        if ($least < 0) {
            throw new InvalidArgumentException("A cardinality cannot be negative, but got {$least}.");
        }
    }

    public static function exact(int $rows): self
    {
        return new self($rows, $rows, 0.0);
    }

    public static function atMost(int $rows): self
    {
        return new self($rows);
    }

    public static function approximately(int $rows, float $relativeError = self::DEFAULT_RELATIVE_ERROR): self
    {
        return new self(null, $rows, $relativeError);
    }

    public static function unknown(): self
    {
        return new self();
    }

    /** The number, only if it is certain. */
    public function exactly(): ?int
    {
        return $this->confident(0.0) === $this->atMost ? $this->atMost : null;
    }

    /** The estimate, only if it is at least this close. */
    public function confident(float $maxRelativeError): ?int
    {
        return $this->relativeError > $maxRelativeError ? null : $this->estimate;
    }

    public function isUnknown(): bool
    {
        return $this->estimate() === null;
    }

    /**
     * The number, however certain.
     *
     * @internal
     */
    public function estimate(): ?int
    {
        return $this->estimate ?? $this->atMost;
    }

    /**
     * For example `exact 1 000`, or `≤ 49 B` with the unit `B`.
     *
     * @internal
     */
    public function toString(string $unit = ''): string
    {
        $number = rtrim(number_format($this->estimate() ?? 0, thousands_separator: ' ') . " {$unit}");

        return match (true) {
            $this->isUnknown() => 'unknown',
            $this->exactly() !== null => "exact {$number}",
            $this->estimate === null => "≤ {$number}",
            default => sprintf('~%s ±%.0F%%', $number, $this->relativeError * 100),
        };
    }
}
