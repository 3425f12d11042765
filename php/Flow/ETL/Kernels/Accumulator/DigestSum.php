<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

/**
 * Adds up digests of 32 hex digits as four 32-bit lanes, since a sum does not depend on the order. That finds accidental
 * changes, but is no defence against someone who crafts rows.
 *
 * @internal
 */
final class DigestSum implements NeverNull
{
    public const ZERO = '00000000000000000000000000000000';

    /** @var array<int, string> 16 bytes for each group */
    private array $sums = [];

    public static function of(string ...$digests): string
    {
        $sum = new self();
        $sum->add(array_fill(0, count($digests), 0), array_values($digests));

        return $sum->results()[0] ?? self::ZERO;
    }

    public function add(array $groups, array $values): void
    {
        $sums = &$this->sums;

        foreach ($groups as $row => $group) {
            if (\is_string($values[$row])) {
                /** @var array{1: int, 2: int, 3: int, 4: int, 5: int, 6: int, 7: int, 8: int} $lane */
                $lane = \unpack('N8', ($sums[$group] ?? \str_repeat("\0", 16)) . (string) \hex2bin($values[$row]));
                // pack() drops the carry.
                $sums[$group] = \pack(
                    'N4',
                    $lane[1] + $lane[5],
                    $lane[2] + $lane[6],
                    $lane[3] + $lane[7],
                    $lane[4] + $lane[8],
                );
            }
        }
    }

    /** @return array<int, string> */
    public function results(): array
    {
        return array_map(bin2hex(...), $this->sums);
    }

    public function blank(): string
    {
        return self::ZERO;
    }
}
