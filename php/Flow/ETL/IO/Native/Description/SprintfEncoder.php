<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Native\Shape;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;

/**
 * Takes a constant format of `sprintf()` apart for the engine.
 *
 * @internal
 */
final class SprintfEncoder
{
    /** Text, and then the end or a specifier: its argument, flags, width, precision and letter. */
    private const PART = '/\G((?:[^%]|%%)*+)(?:$|%(?:([1-9]\d?)\$)?((?:[-+ 0]|\'.)*+)(\d{0,3})(?:\.([1-3]?\d))?([sdfFxX]))/sD';

    /** @return !Shape::Expr|null */
    public static function encode(RowFunction $function, Operands $operands): ?array
    {
        [$format, $parts] = [$operands->constant(0), []];

        if (!is_string($format)) {
            return null;
        }

        preg_match_all(self::PART, $format, $parts, PREG_SET_ORDER);
        [$specifiers, $arguments, $unused, $next] = [
            [],
            [],
            array_slice($function->operands, 1, preserve_keys: true),
            1,
        ];

        /** @var list<list<string>> $parts */
        foreach ($parts as $part) {
            $text = base64_encode(str_replace('%%', '%', $part[1]));

            if (!isset($part[6])) {
                // These only make the result null. PHP would cast a nested one to text, which can fail.
                $isFlat = array_filter($unused, static fn(ScalarFunction $operand): bool => Expressions::kind(
                    $operand,
                )->isNested()) === [];

                return (
                    $isFlat
                        ? [
                            'sprintf' => [
                                ['specifiers' => $specifiers, 'end' => $text],
                                [...$arguments, ...array_map($operands->encode(...), array_values($unused))],
                            ],
                        ]
                        : null
                );
            }

            $position = $part[2] === '' ? $next++ : (int) $part[2];
            $notation = self::notation($part[6], $part[5]);
            $argument = isset($function->operands[$position]) ? self::argument($part[6], $operands, $position) : null;

            if ($notation === null || $argument === null) {
                return null;
            }

            $specifiers[] = [
                'before' => $text,
                'notation' => $notation,
                'width' => (int) $part[4],
                ...self::flags($part[3], $part[6]),
            ];
            $arguments[] = $argument;
            unset($unused[$position]);
        }

        return null;
    }

    /** @return !Shape::Notation|null */
    private static function notation(string $letter, string $precision): string|array|null
    {
        return match (true) {
            $letter === 's' => ['text' => $precision === '' ? PHP_INT_MAX : (int) $precision],
            $letter === 'F', $letter === 'f' && localeconv()['decimal_point'] === '.' => [
                'fixed' => $precision === '' ? 6 : (int) $precision,
            ],
            $precision !== '' => null,
            default => ['d' => 'integer', 'x' => 'hex', 'X' => 'upper_hex'][$letter] ?? null,
        };
    }

    /** @return array{padding: int, pads_right: bool, shows_plus: bool} */
    private static function flags(string $flags, string $letter): array
    {
        $found = [];
        preg_match_all("/'?./s", $flags, $found);
        /** @var list<string> $each */
        $each = $found[0];
        $paddings = array_diff($each, ['-', '+']);
        $padding = substr(array_pop($paddings) ?? ' ', -1);
        $padsRight = in_array('-', $each, true);

        return [
            // Zeros after an integer would make it another.
            'padding' => ord($padsRight && $padding === '0' && $letter === 'd' ? ' ' : $padding),
            'pads_right' => $padsRight,
            'shows_plus' => in_array('+', $each, true),
        ];
    }

    /** @return !Shape::Expr|null */
    private static function argument(string $letter, Operands $operands, int $position): ?array
    {
        [$type, $kind] = [$operands->type($position), $operands->kind($position)];
        $isNumber = in_array(
            $kind,
            [ColumnKind::Integer, ColumnKind::Float, ColumnKind::Decimal, ColumnKind::Boolean],
            true,
        );

        return match (true) {
            $letter === 's' => $kind === ColumnKind::Boolean ? null : $operands->cast($position, new StringType()),
            !$isNumber && $kind !== ColumnKind::String => null,
            $letter === 'f', $letter === 'F' => $operands->cast($position, new FloatType()),
            $kind === ColumnKind::String => $operands->at($position),
            // PHP reads a decimal through a float.
            $type instanceof DecimalType && $type->precision > 15 => CastEncoder::encode(
                new FloatType(),
                new IntegerType(),
                $operands->cast($position, new FloatType()),
            ),
            default => $operands->cast($position, new IntegerType()),
        };
    }
}
