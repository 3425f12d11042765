<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Functions\Arrays\Containers;
use Flow\ETL\Functions\Arrays\KeyPath;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Number\RoundMode;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Column\NativeType;
use Flow\Native\Shape;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;
use Flow\Types\Value\RoundingRule;

/**
 * Picks the kernel of a row function, if there is one that gives PHP's answer for these arguments.
 *
 * @internal
 */
final class KernelEncoder
{
    /** Kernels that need nothing but their operands, all of them text or integers. */
    private const TEXT = [
        'lower' => 'lower',
        'upper' => 'upper',
        'concat' => 'concat',
        'concat_ws' => 'join',
        'append' => 'append',
        'contains' => 'contains',
        'endsWith' => 'ends_with',
        'strReplace' => 'replace',
        'repeat' => 'repeat',
        'split' => 'split',
        'substring' => 'substring',
        'binaryLength' => 'bytes',
        'codePointLength' => 'characters',
        'size' => 'characters',
    ];

    private const HASHES = ['crc32b', 'md5', 'sha1', 'sha256', 'sha512', 'xxh3', 'xxh64', 'xxh128'];

    /** @return !Shape::Rounding|null null for one that refuses to round */
    public static function rounding(RoundingRule $rule): ?string
    {
        /** @var !Shape::Rounding|null */
        return match (true) {
            $rule instanceof RoundMode => 'half_' . strtolower(substr($rule->name, strlen('half'))),
            $rule instanceof Rounding && $rule !== Rounding::UNNECESSARY => strtolower($rule->name),
            default => null,
        };
    }

    /**
     * @param list<!Shape::Expr> $operands
     *
     * @return !Shape::Expr
     *
     * @throws NoKernel
     */
    public static function encode(RowFunction $function, array $operands): array
    {
        $kind = $function->operands === [] ? null : Expressions::kind($function->operands[0]);
        /** @var array{side: !Shape::Side, characters: string, length: int, padding: string, format: string, part: !Shape::Part, unit: !Shape::Part} $options */
        $options = $function->options;

        $kernel = match ($function->name) {
            'abs' => ['number' => ['abs', $operands[0]]],
            'floor' => self::round($function, 0, 'floor', $operands[0]),
            'ceil' => self::round($function, 0, 'ceiling', $operands[0]),
            'round' => self::roundAsTold($function, $operands[0]),
            'prepend' => ['text' => ['append', array_reverse($operands)]],
            'trim' => self::trim($options['side'], $options['characters'], $operands),
            'strPad' => [
                'text' => [
                    ['pad' => [
                        'side' => $options['side'],
                        'length' => max(0, $options['length']),
                        'padding' => base64_encode($options['padding']),
                    ]],
                    $operands,
                ],
            ],
            'toTimezone' => $kind === ColumnKind::DateTime ? $operands[0] : null,
            'dateTimeFormat' => [
                'time' => [
                    ['format' => Zones::format($options['format'], $function->operands[0]->returns())],
                    $operands[0],
                ],
            ],
            'datePart' => [
                'time' => [['part' => [$options['part'], Zones::of($function->operands[0]->returns())]], $operands[0]],
            ],
            'dateTrunc' => [
                'time' => [['truncate' => [$options['unit'], Zones::of($function->returns())]], $operands[0]],
            ],
            'toDate', 'toDateTime', 'sameClockIn' => TimeEncoder::encode($function, $operands[0]),
            'arrayGet' => self::field($function, $operands[0]),
            'hash' => self::hash($function, $operands[0]),
            'regexMatch', 'regexMatchAll', 'regexReplace', 'regex', 'stringMatch' => self::pattern(
                $function,
                $operands,
            ),
            default => $function->name === 'size' && ($kind === ColumnKind::List || $kind === ColumnKind::Map)
                ? ['nested' => ['size', $operands[0]]]
                : self::text($function, $operands),
        };

        return $kernel ?? throw new NoKernel("{$function->name}() has no native kernel for these arguments");
    }

    /**
     * @param list<!Shape::Expr> $operands
     *
     * @return !Shape::Expr|null
     */
    private static function text(RowFunction $function, array $operands): ?array
    {
        $kernel = self::TEXT[$function->name] ?? throw new NoKernel("{$function->name}() has no native kernel");
        $isPlain = static fn(ScalarFunction $operand): bool => in_array(
            Expressions::kind($operand),
            [ColumnKind::String, ColumnKind::Integer],
            true,
        );

        return (
            array_filter($function->operands, $isPlain) === $function->operands
                ? ['text' => [$kernel, $operands]]
                : null
        );
    }

    /**
     * @param !Shape::Side $side
     * @param list<!Shape::Expr> $operands
     *
     * @return !Shape::Expr|null null for ranges and for characters of several bytes
     */
    private static function trim(string $side, string $characters, array $operands): ?array
    {
        return (
            mb_check_encoding($characters, 'ASCII') && !str_contains($characters, '..')
                ? ['text' => [['trim' => ['side' => $side, 'characters' => base64_encode($characters)]], $operands]]
                : null
        );
    }

    /**
     * @param !Shape::Expr $operand
     *
     * @return !Shape::Expr|null
     */
    private static function roundAsTold(RowFunction $function, array $operand): ?array
    {
        $constants = array_map(self::constant(...), $function->operands);
        [$places, $mode] = [$constants[1], $constants[2] ?? null];
        /** @var ?RoundingRule $rule */
        $rule = is_int($mode) ? RoundMode::tryFrom($mode) ?? RoundMode::halfUp : $function->options['rounding'] ?? null;
        $rounding = $rule === null ? null : self::rounding($rule);

        return is_int($places) && $rounding !== null && $places >= 0 && $places <= 300
            ? self::round($function, $places, $rounding, $operand)
            : null;
    }

    /**
     * @param !Shape::Rounding $rounding
     * @param !Shape::Expr $operand
     *
     * @return !Shape::Expr
     */
    private static function round(RowFunction $function, int $places, string $rounding, array $operand): array
    {
        $result = NativeType::describe($function->returns());

        return [
            'number' => [['round' => ['places' => $places, 'rounding' => $rounding, 'result' => $result]], $operand],
        ];
    }

    /**
     * @param !Shape::Expr $operand
     *
     * @return !Shape::Expr|null null unless the path leads through structures and lists alone
     */
    private static function field(RowFunction $function, array $operand): ?array
    {
        $type = Expressions::type($function->operands[0]);
        $path = new KeyPath((string) $function->options['path']);

        foreach ($path->keys as $step => $key) {
            $fields = $type instanceof StructureType ? $type->elements() : [];

            if (isset($fields[$key])) {
                $kernel = ['field' => array_flip(array_keys($fields))[$key]];
            } elseif ($type instanceof ListType && preg_match('/^(0|[1-9]\d{0,8})$/D', $key) === 1) {
                $kernel = ['item' => ['position' => (int) $key, 'optional' => $path->optional[$step]]];
            } else {
                return null;
            }

            $operand = ['nested' => [$kernel, $operand]];
            $type = Types::bare($fields[$key] ?? Containers::item($type));
        }

        return $operand;
    }

    /**
     * @param !Shape::Expr $operand
     *
     * @return !Shape::Expr|null
     */
    private static function hash(RowFunction $function, array $operand): ?array
    {
        $algorithm = strtolower((string) $function->options['algorithm']);
        $value = $function->operands[0];

        if (!in_array($algorithm, self::HASHES, true) || count($function->options) > 1) {
            return null;
        }

        return match (Expressions::kind($value)) {
            ColumnKind::String => ['hash' => [$algorithm, $operand]],
            ColumnKind::Integer => [
                'hash' => [$algorithm, ExpressionEncoder::encode((new Cast($value, new StringType()))->settle())],
            ],
            default => null,
        };
    }

    /**
     * @param list<!Shape::Expr> $operands
     *
     * @return !Shape::Expr|null null if groups have names
     */
    private static function pattern(RowFunction $function, array $operands): ?array
    {
        $constants = array_map(self::constant(...), $function->operands);

        return Expressions::kind($function) === ColumnKind::Map
            ? null
            : PatternEncoder::encode($function->name, $constants, $function->options['flags'] ?? 0, $operands);
    }

    private static function constant(ScalarFunction $operand): int|string|null
    {
        return $operand instanceof Literal && (is_int($operand->physical) || is_string($operand->physical))
            ? $operand->physical
            : null;
    }
}
