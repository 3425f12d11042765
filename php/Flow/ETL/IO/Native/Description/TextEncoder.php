<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\String\Characters;
use Flow\ETL\Functions\String\StringStyles;
use Flow\ETL\Functions\String\Unicode;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Native\Shape;

/**
 * Picks the kernels of the functions of text.
 *
 * @internal
 */
final class TextEncoder
{
    /** Kernels that need nothing but their operands. */
    private const PLAIN = [
        'concat' => 'concat',
        'concat_ws' => 'join',
        'append' => 'append',
        'repeat' => 'repeat',
        'substring' => 'substring',
        'ensureStart' => 'ensure_start',
        'ensureEnd' => 'ensure_end',
        'sanitize' => 'mask',
        'collapseWhitespace' => 'collapse_whitespace',
        'binaryLength' => 'bytes',
        'codePointLength' => 'characters',
        'size' => 'characters',
        'isUtf8' => 'is_utf8',
    ];

    /** By function, or by style. */
    private const CASES = [
        'lower' => 'lower',
        'upper' => 'upper',
        'capitalize' => 'capitalize',
        'stringFold' => 'fold',
        'title' => ['title' => 1],
        'ucfirst' => ['title' => 1],
        'ucwords' => ['title' => PHP_INT_MAX],
    ];

    /**
     * @return !Shape::Expr|null null for arguments that no kernel takes
     *
     * @throws NoKernel
     */
    public static function encode(RowFunction $function, Operands $operands): ?array
    {
        $name = $function->name;
        /** @var array{side: !Shape::Side, characters: string, length: int, padding: string} $options */
        $options = $function->options;

        return match ($name) {
            'lower', 'upper', 'capitalize', 'stringFold', 'ascii' => self::style($name, $operands),
            'stringTitle' => is_bool($operands->constant(1))
                ? self::style($operands->constant(1) === true ? 'ucwords' : 'title', $operands)
                : null,
            'stringStyle' => self::style(self::styleOf($function->operands[1]), $operands),
            'slug' => self::slug($function, $operands),
            'prepend' => ['text' => ['append', array_reverse($operands->all())]],
            'trim' => self::trim($options['side'], $options['characters'], $operands),
            'strPad' => [
                'text' => [
                    ['pad' => [
                        'side' => $options['side'],
                        'length' => max(0, $options['length']),
                        'padding' => base64_encode($options['padding']),
                    ]],
                    $operands->all(),
                ],
            ],
            'isEmpty' => ['compare' => ['equal', $operands->at(0), LiteralEncoder::constant('')]],
            'stringEqualsTo' => ['compare' => ['equal', $operands->at(0), $operands->at(1)]],
            'unicodeLength' => ['graphemes' => ['count', $operands->at(0)]],
            'reverse' => ['graphemes' => ['reverse', $operands->at(0)]],
            'truncate' => self::truncate($operands),
            'contains', 'split' => ['search' => [$name, $operands->all()]],
            'endsWith' => ['search' => ['ends_with', $operands->all()]],
            'stringContainsAny' => self::containsAny($operands),
            'strReplace' => self::replace($operands),
            'indexOf', 'indexOfLast' => $operands->constant(2) === false && $operands->constant(3) === 0
                ? [
                    'search' => [
                        ['index_of' => ['last' => $name === 'indexOfLast']],
                        [$operands->at(0), $operands->at(1)],
                    ],
                ]
                : null,
            'stringAfter', 'stringAfterLast', 'stringBefore', 'stringBeforeLast' => self::cut($name, $operands),
            default => ['text' => [
                self::PLAIN[$name] ?? throw new NoKernel("{$name}() has no native kernel"),
                $operands->all(),
            ]],
        };
    }

    /** @return !Shape::Expr|null */
    private static function style(string $style, Operands $operands): ?array
    {
        return match (true) {
            isset(self::CASES[$style]) => ['letter_case' => [self::CASES[$style], $operands->at(0)]],
            $style === 'ascii' => self::ascii($operands->at(0)),
            $style === 'slug' => [
                'text' => ['join_words', [self::ascii($operands->at(0)), LiteralEncoder::constant('-')]],
            ],
            default => null,
        };
    }

    private static function styleOf(ScalarFunction $style): string
    {
        $name = $style instanceof Literal && is_string($style->physical) ? $style->physical : '';

        return StringStyles::tryFrom(strtolower($name))->value ?? '';
    }

    /**
     * @param !Shape::Expr $text
     *
     * @return !Shape::Expr
     */
    private static function ascii(array $text): array
    {
        return ['text' => [['respell' => Unicode::latinSpellings()], [$text]]];
    }

    /** @return !Shape::Expr|null null for a locale or symbols, which bring rules of their own */
    private static function slug(RowFunction $function, Operands $operands): ?array
    {
        return (
            count($function->operands) === 3 && $operands->constant(2) === ''
                ? ['text' => ['join_words', [self::ascii($operands->at(0)), $operands->at(1)]]]
                : null
        );
    }

    /**
     * @param !Shape::Side $side
     *
     * @return !Shape::Expr|null null for a range that PHP refuses
     */
    private static function trim(string $side, string $characters, Operands $operands): ?array
    {
        if (mb_check_encoding($characters, 'ASCII')) {
            $characters = (string) preg_replace_callback(
                '/([^.])\.\.([^.])/s',
                static fn(array $ends): string => (
                    ord($ends[1]) <= ord($ends[2])
                        ? implode('', array_map(chr(...), range(ord($ends[1]), ord($ends[2]))))
                        : $ends[0]
                ),
                $characters,
            );
        }

        return (
            str_contains($characters, '..')
                ? null
                : [
                    'text' => [
                        ['trim' => ['side' => $side, 'characters' => base64_encode($characters)]],
                        $operands->all(),
                    ],
                ]
        );
    }

    /** @return !Shape::Expr|null */
    private static function truncate(Operands $operands): ?array
    {
        [$length, $ellipsis] = [$operands->constant(1), $operands->constant(2)];

        if (!is_int($length) || !is_string($ellipsis) || $length < 0) {
            return null;
        }

        $room = $length - count(Characters::graphemes($ellipsis));
        $kernel = [
            'length' => $length,
            'kept' => $room < 0 ? $length : $room,
            'ellipsis' => base64_encode($room < 0 ? '' : $ellipsis),
        ];

        return ['graphemes' => [['truncate' => $kernel], $operands->at(0)]];
    }

    /** @return !Shape::Expr|null */
    private static function cut(string $name, Operands $operands): ?array
    {
        $withNeedle = $operands->constant(2);

        return (
            is_bool($withNeedle)
                ? [
                    'search' => [
                        ['cut' => [
                            'last' => str_ends_with($name, 'Last'),
                            'after' => str_starts_with($name, 'stringAfter'),
                            'with_needle' => $withNeedle,
                        ]],
                        [$operands->at(0), $operands->at(1)],
                    ],
                ]
                : null
        );
    }

    /** @return !Shape::Expr|null */
    private static function containsAny(Operands $operands): ?array
    {
        $needles = $operands->constant(1);

        return (
            is_array($needles)
                ? [
                    'search' => [
                        'contains',
                        [
                            $operands->at(0),
                            ...array_map(
                                LiteralEncoder::constant(...),
                                array_values(array_diff(array_map(strval(...), $needles), [''])),
                            ),
                        ],
                    ],
                ]
                : null
        );
    }

    /** @return !Shape::Expr|null */
    private static function replace(Operands $operands): ?array
    {
        [$needles, $replacements] = [$operands->constant(1), $operands->constant(2)];

        if ($operands->kind(1) === ColumnKind::String && $operands->kind(2) === ColumnKind::String) {
            return ['search' => ['replace', $operands->all()]];
        }

        if (!is_array($needles) || $replacements === null) {
            return null;
        }

        $arguments = [$operands->at(0)];

        foreach (array_map(strval(...), $needles) as $place => $needle) {
            $arguments[] = LiteralEncoder::constant($needle);
            $arguments[] = LiteralEncoder::constant(
                (string) (is_array($replacements) ? $replacements[$place] ?? '' : $replacements),
            );
        }

        return ['search' => ['replace', $arguments]];
    }
}
