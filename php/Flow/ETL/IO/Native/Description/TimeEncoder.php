<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Time\DateFormats;
use Flow\ETL\Functions\Time\DateParsing;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Native\Shape;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Native\StringType;

/**
 * Picks the kernels of the functions of dates and datetimes.
 *
 * @internal
 */
final class TimeEncoder
{
    /** The letters that the engine reads, escaped bytes, and whatever stands for itself, but for wide spaces. */
    private const FORMAT = '/^(?!.*(?:\xa0|\xe2\x80\xaf))(?:[djmnYyHGhgisuvMFDlSAaeTPpO]|\\\\[^\0]|[^a-zA-Z\\\\#?*+!|\0\t])++$/Ds';

    private const COUNT = '(?:[+-]*\d{1,10}|(?:this|next|last|previous)(?! week))';
    private const MODIFIER =
        '/^(?:(?:first|last) day of '
            . self::COUNT
            . ' (?:month|year)s?|(?:'
            . self::COUNT
            . ' (?:year|month|week|day|hour|min|minute|sec|second)s?(?: (?!$)|$))+(?:ago)?)$/D';

    /**
     * @param bool $invalidAsNull whether text that is no date may give null
     *
     * @return !Shape::Expr|null
     *
     * @throws NoKernel
     */
    public static function encode(RowFunction $function, Operands $operands, bool $invalidAsNull): ?array
    {
        /** @var array{format: string, part: !Shape::Part, unit: !Shape::Part} $options */
        $options = $function->options;
        $type = $operands->type(0);

        return match ($function->name) {
            'now' => $operands->constant(0) === null ? null : ['generated' => 'now'],
            'toTimezone' => $operands->cast(0, new DateTimeType()),
            'dateTimeFormat' => ['time' => [['format' => Zones::format($options['format'], $type)], $operands->at(0)]],
            'datePart' => ['time' => [['part' => [$options['part'], Zones::of($type)]], $operands->at(0)]],
            'dateTrunc' => ['time' => [['truncate' => [$options['unit'], Zones::of($type)]], $operands->at(0)]],
            'sameClockIn' => ['time' => [['same_clock_in' => Zones::of($function->returns())], $operands->at(0)]],
            'modifyDateTime' => $operands->text(1) === null
                || preg_match(self::MODIFIER, $operands->text(1) ?? '') === 1
                    ? ['span' => ['modify', Zones::of($type), $operands->cast(0, new DateTimeType()), $operands->at(1)]]
                    : null,
            default => self::read($function, $operands, $invalidAsNull || $function->isTentative()),
        };
    }

    /** @return !Shape::Expr|null */
    private static function read(RowFunction $function, Operands $operands, bool $invalidAsNull): ?array
    {
        $given = DateParsing::formatAndZone($function->operands);
        [$format, $zone] = array_map(self::constant(...), $given);
        $kind = $operands->kind(0);

        if ([$format === null, $zone === null] !== [$given[0] === null, $given[1] === null]) {
            return null;
        }

        if (
            $kind === ColumnKind::Date
            || $kind === ColumnKind::DateTime
            || $kind === ColumnKind::Integer && $format === null
        ) {
            $value = $function->operands[0];
            $value = $zone === null ? $value : (new Cast($value, new DateTimeType($zone)))->settle();

            return $operands->encode(new Cast($value, Expressions::type($function)));
        }

        $letters = $format === null ? null : self::letters($format);

        if ($format !== null && $letters === null || $kind !== ColumnKind::String && $kind !== ColumnKind::Integer) {
            return null;
        }

        $text = $operands->cast(0, new StringType());
        $width = $kind === ColumnKind::Integer ? strlen(DateFormats::digits(0, (string) $format)) : 0;
        $padding = ['pad' => ['side' => 'left', 'length' => $width, 'padding' => base64_encode('0')]];

        return [
            'time' => [
                [
                    'parse' => [
                        'parser' => [
                            'format' => $letters === null ? null : base64_encode($letters),
                            'reads_iso' => $format === null || DateFormats::isIso($format),
                            'zone' => Zones::of(new DateTimeType($zone ?? 'UTC')),
                        ],
                        'result' => match (true) {
                            $function->name === 'toDateTime' => 'datetime',
                            $zone === null => 'day',
                            default => 'day_in_zone',
                        },
                        'invalid_as_null' => $invalidAsNull,
                    ],
                ],
                $width > 1 ? ['text' => [$padding, [$text]]] : $text,
            ],
        ];
    }

    /** A format of `createFromFormat()` as the engine's parser takes it, or null if only PHP reads it. */
    public static function letters(string $format): ?string
    {
        $format = (string) preg_replace('/^!|\|$/D', '', $format);
        $has = static fn(string $letters): bool => (
            strpbrk((string) preg_replace('/\\\\./s', '', $format), $letters) !== false
        );

        return match (true) {
            $format === 'U' => $format,
            // To PHP's parser this letter stands for itself.
            $format === 'c' => '\c',
            // Text without digits gives null, and a weekday moves any date that is not complete.
            !$has('djmnYyHGhgis'), $has('Dl') && !($has('dj') && $has('mnMF') && $has('Yy')) => null,
            default => preg_match(self::FORMAT, $format) === 1 ? $format : null,
        };
    }

    private static function constant(?ScalarFunction $operand): ?string
    {
        return $operand instanceof Literal && is_string($operand->physical) ? $operand->physical : null;
    }
}
