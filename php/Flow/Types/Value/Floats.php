<?php

declare(strict_types=1);

namespace Flow\Types\Value;

use Closure;

/**
 * Floats as text: the shortest digits that read back, whatever `precision` and `serialize_precision` say.
 *
 * @internal
 */
final class Floats
{
    /** Spelled as PHP's string cast spells it: `7`, `0.1`, `1.0E+25`. */
    public static function text(float $value): string
    {
        return is_finite($value) ? sprintf('%.*H', -1, $value) : var_export($value, true);
    }

    /** Spelled so that it never reads back as an integer: `7.0`, `0.1`, `1.0e+25`. */
    public static function literal(float $value): string
    {
        if (!is_finite($value)) {
            return var_export($value, true);
        }

        $text = sprintf('%.*h', -1, $value);

        return str_contains($text, '.') ? $text : "{$text}.0";
    }

    /**
     * Runs `serialize()`, `json_encode()` or `var_export()`, which take their digits from a setting.
     *
     * @template T
     *
     * @param Closure(): T $encode
     *
     * @return T
     */
    public static function unrounded(Closure $encode): mixed
    {
        // @mago-expect lint:no-ini-set -- PHP has no other way to ask for every digit, and it is put back
        $before = ini_get('serialize_precision') === '-1' || !function_exists('ini_set')
            ? false
            : ini_set('serialize_precision', '-1');

        try {
            return $encode();
        } finally {
            if ($before !== false) {
                // @mago-expect lint:no-ini-set -- as above
                ini_set('serialize_precision', $before);
            }
        }
    }
}
