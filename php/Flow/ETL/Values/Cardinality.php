<?php

declare(strict_types=1);

namespace Flow\ETL\Values;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/** What is known about a number of rows or bytes without reading them. */
final class Cardinality
{
    private const EXACT = 'exact %s';
    private const AT_MOST = '≤ %s';
    private const APPROXIMATE = '~%s ±50%%';

    private function __construct(
        private readonly ?int $count,
        private readonly string $pattern,
    ) {
        if ($count !== null && $count < 0) {
            throw new InvalidArgumentException("A cardinality cannot be negative, but got {$count}.");
        }
    }

    public static function exact(int $n): self
    {
        return new self($n, self::EXACT);
    }

    public static function atMost(int $n): self
    {
        return new self($n, self::AT_MOST);
    }

    public static function approximately(int $n): self
    {
        return new self($n, self::APPROXIMATE);
    }

    public static function unknown(): self
    {
        return new self(null, 'unknown');
    }

    /** The number, only if it is certain. */
    public function exactly(): ?int
    {
        return $this->pattern === self::EXACT ? $this->count : null;
    }

    /**
     * The number, however certain.
     *
     * @internal
     */
    public function estimate(): ?int
    {
        return $this->count;
    }

    /**
     * For example `exact 1 000`, or `≤ 49 B` with the unit `B`.
     *
     * @internal
     */
    public function toString(string $unit = ''): string
    {
        return sprintf($this->pattern, rtrim(number_format($this->count ?? 0, thousands_separator: ' ') . " {$unit}"));
    }
}
