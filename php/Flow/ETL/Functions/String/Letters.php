<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\String;

use Flow\ETL\Functions\Arrays\Containers;
use Flow\ETL\Functions\Body;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Parameter;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Value\Json;

/**
 * Letter case, spelling and length.
 *
 * @internal
 */
final class Letters
{
    public static function lower(mixed $value): RowFunction
    {
        return RowFunction::of('lower', [$value], Characters::lower(...));
    }

    public static function upper(mixed $value): RowFunction
    {
        return RowFunction::of('upper', [$value], Characters::upper(...));
    }

    public static function capitalize(mixed $value): RowFunction
    {
        return RowFunction::of('capitalize', [$value], Characters::capitalize(...));
    }

    public static function title(mixed $value, mixed $allWords): RowFunction
    {
        return RowFunction::of('stringTitle', [$value, $allWords], Characters::title(...));
    }

    public static function fold(mixed $value): RowFunction
    {
        return RowFunction::of('stringFold', [$value], static fn(string $text): string => Characters::isUtf8($text)
            ? mb_convert_case($text, MB_CASE_FOLD, 'UTF-8')
            : strtolower($text));
    }

    public static function style(mixed $value, ScalarFunction|StringStyles|string $style): RowFunction
    {
        return RowFunction::typed(
            'stringStyle',
            [$value, is_string($style) ? StringStyles::fromString($style) : $style],
            [Parameter::text, Parameter::value],
            static fn(): Body => new Body(
                new StringType(),
                static fn(string $text, mixed $style): string => StringStyles::fromString((new StringType())->cast(
                    $style,
                ))->convert($text),
                canFail: true,
            ),
        );
    }

    public static function ascii(mixed $value): RowFunction
    {
        return RowFunction::of('ascii', [$value], Unicode::ascii(...), canFail: true);
    }

    public static function normalize(mixed $value, mixed $form): RowFunction
    {
        return RowFunction::of('stringNormalize', [$value, $form], Unicode::normalize(...), canFail: true);
    }

    public static function slug(mixed $value, mixed $separator, mixed $locale, mixed $symbols): RowFunction
    {
        return RowFunction::of(
            'slug',
            [$value, $separator, $locale ?? '', ...($symbols === null ? [] : [$symbols])],
            Unicode::slug(...),
            canFail: true,
        );
    }

    /** The characters of text, or the items of a container. */
    public static function size(mixed $value): RowFunction
    {
        return RowFunction::typed(
            'size',
            [$value],
            [Parameter::physical],
            static fn(ScalarFunction $operand): Body => match (Expressions::kind($operand)) {
                ColumnKind::List, ColumnKind::Map, ColumnKind::Structure => new Body(new IntegerType(), count(...)),
                ColumnKind::Json => new Body(
                    new IntegerType(),
                    static fn(string $json): int => count(Containers::items(new Json($json))),
                    canFail: true,
                ),
                default => new Body(new IntegerType(), Characters::length(...), operands: [Parameter::text->accept(
                    'size()',
                    $operand,
                )]),
            },
        );
    }

    public static function binaryLength(mixed $value): RowFunction
    {
        return RowFunction::of('binaryLength', [$value], strlen(...));
    }

    public static function codePointLength(mixed $value): RowFunction
    {
        return RowFunction::of('codePointLength', [$value], Characters::length(...));
    }

    public static function unicodeLength(mixed $value): RowFunction
    {
        return RowFunction::of('unicodeLength', [$value], static fn(string $text): int => count(Characters::graphemes(
            $text,
        )));
    }

    /** The terminal columns that the widest line takes. */
    public static function width(mixed $value): RowFunction
    {
        return RowFunction::of('stringWidth', [$value], static fn(string $text): int => max(array_map(
            static fn(string $line): int => Characters::isUtf8($line)
                ? mb_strwidth((string) preg_replace('/[\p{Mn}\p{Me}\p{Cf}\p{Cc}]/u', '', $line), 'UTF-8')
                : strlen($line),
            explode("\n", $text),
        )));
    }
}
