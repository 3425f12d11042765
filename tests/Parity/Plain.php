<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use DateTimeInterface;
use Dom\Node;
use DOMNode;
use Flow\Types\Value\Markup;

/** Results in a form that `===` can judge. Aggregated floats differ in their last bits, so those get rounded. */
final class Plain
{
    private const SUMMED_DIGITS = 11;

    /** Text in place of floats, for NaN and the sign of zero, and in place of objects. */
    public static function of(mixed $value, bool $rounds = false): mixed
    {
        return match (true) {
            is_array($value) => array_map(static fn($item) => self::of($item, $rounds), $value),
            is_float($value) => 'float '
                . (
                    $rounds && is_finite($value) && $value !== 0.0
                        ? sprintf('%.*h', self::SUMMED_DIGITS, $value)
                        : var_export($value, true)
                ),
            $value instanceof DateTimeInterface => $value->format('Y-m-d H:i:s.u e P'),
            // As in the record of a reject.
            $rounds && is_string($value) => preg_replace_callback(
                '/\d+\.\d{6,}(?:e[+-]\d+)?/',
                static fn(array $number) => self::rounded($number[0]),
                $value,
            ),
            $value instanceof DOMNode, $value instanceof Node => $value::class . ' ' . Markup::text($value),
            is_object($value) => serialize($value),
            default => $value,
        };
    }

    /** The text of a file, with the numbers in it rounded. */
    public static function rounded(string $text): string
    {
        return preg_replace_callback(
            '/\d+(?:\.\d+)?(?:e[+-]\d+)?/',
            static fn(array $number) => self::of((float) $number[0], rounds: true),
            $text,
        );
    }
}
