<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

use Flow\Tests\Parity\Dice;

/** Seeded damage to a file's bytes. FLOW_MUTATION_SEED and FLOW_MUTATION_CASES choose other or more cases. */
final class Mutations
{
    /**
     * @param list<string> $tokens pieces that mean something in the format
     * @return iterable<int, string> by seed
     */
    public static function of(string $bytes, array $tokens): iterable
    {
        foreach (self::seeds() as $seed) {
            $dice = new Dice($seed);
            $damaged = $bytes;

            for ($times = $dice->pick([1, 1, 2, 4]); $times > 0 && $damaged !== ''; $times--) {
                $damaged = self::once($damaged, $tokens, $dice);
            }

            yield $seed => $damaged;
        }
    }

    /** @return list<int> */
    public static function seeds(): array
    {
        $first = (int) getenv('FLOW_MUTATION_SEED');
        $cases = (int) getenv('FLOW_MUTATION_CASES');

        return range($first, $first + ($cases > 0 ? $cases : 300) - 1);
    }

    private static function once(string $bytes, array $tokens, Dice $dice): string
    {
        $at = $dice->between(0, strlen($bytes) - 1);
        $token = $dice->pick($tokens);

        // Most changes keep the length, since a binary format notices any other at once.
        return match ($dice->between(1, 12)) {
            1 => substr($bytes, 0, $at),
            2 => substr_replace($bytes, '', $at, $dice->between(1, 16)),
            3 => substr_replace($bytes, $token, $at, 0),
            4, 5 => substr_replace($bytes, chr($dice->between(0, 255)), $at, 1),
            6, 7, 8 => substr_replace($bytes, chr(ord($bytes[$at]) ^ (1 << $dice->between(0, 7))), $at, 1),
            default => substr_replace($bytes, $token, $at, strlen($token)),
        };
    }
}
