<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Number\Arithmetic;
use Flow\ETL\Functions\Number\ArithmeticOperator;
use Flow\ETL\Functions\Number\RoundMode;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Native\Shape;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Value\RoundingRule;

/**
 * Picks the kernel of a row function, if there is one that gives PHP's answer for these arguments.
 *
 * @internal
 */
final class KernelEncoder
{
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
     * @param bool $invalidAsNull whether a value that the function refuses may give null
     *
     * @return !Shape::Expr
     *
     * @throws NoKernel
     */
    public static function encode(RowFunction $function, Operands $operands, bool $invalidAsNull): array
    {
        $name = $function->name;

        $kernel = match ($name) {
            'exactFloat' => ['number' => ['exact_float', $operands->at(0)]],
            'abs' => ['number' => ['abs', $operands->at(0)]],
            'floor' => self::round($function, 0, 'floor', $operands),
            'ceil' => self::round($function, 0, 'ceiling', $operands),
            'round' => self::roundAsTold($function, $operands),
            'numberFormat' => self::numberFormat($operands),
            'isEven', 'isOdd' => ['compare' => [
                $name === 'isEven' ? 'equal' : 'not_equal',
                $operands->encode(
                    new Arithmetic(ArithmeticOperator::mod, $function->operands[0], (new Literal(2))->settle()),
                ),
                LiteralEncoder::constant(0),
            ]],
            'isNumeric' => $operands->kind(0) === ColumnKind::String
                ? [
                    'coalesce' => [
                        ['text' => ['is_numeric', $operands->all()]],
                        LiteralEncoder::encode(new BooleanType(), false),
                    ],
                ] : null,
            'greatest', 'least' => ['extreme' => [$name === 'greatest' ? 'greater' : 'less', $operands->all()]],
            'now',
            'toTimezone',
            'dateTimeFormat',
            'datePart',
            'dateTrunc',
            'modifyDateTime',
            'toDate',
            'toDateTime',
            'sameClockIn',
                => TimeEncoder::encode($function, $operands, $invalidAsNull),
            'date_add', 'date_diff' => SpanEncoder::encode($function, $operands),
            'regexMatch',
            'regexMatchAll',
            'regexReplace',
            'regex',
            'regexAll',
            'stringMatch',
            'stringMatchAll',
                => PatternEncoder::encode($function, $operands),
            'sprintf' => SprintfEncoder::encode($function, $operands),
            'hash' => self::hash($function, $operands),
            'row_hash' => self::rowHash($function, $operands),
            'uuid_v4' => ['generated' => 'random_uuid'],
            'enumName' => $operands->cast(0, new StringType()),
            'jsonDecode' => $operands->constant(1) === null ? null : $operands->cast(0, new JsonType()),
            'jsonEncode' => JsonEncoder::write($operands->type(0), $operands->constant(1), $operands->at(0)),
            'structure' => ['structure' => $operands->all()],
            'list' => ['list' => $operands->all()],
            'arrayGet',
            'arrayKeys',
            'arrayValues',
            'arrayKeep',
            'arrayFilter',
            'arrayReverse',
            'arrayMerge',
            'arraySort',
            'arrayGetCollection',
            'select',
                => ContainerEncoder::encode($function, $operands),
            'size', 'isEmpty', 'contains' => $operands->kind(0) === ColumnKind::String
                ? TextEncoder::encode($function, $operands)
                : ContainerEncoder::encode($function, $operands),
            default => TextEncoder::encode($function, $operands),
        };

        return $kernel ?? throw new NoKernel("{$name}() has no native kernel for these arguments");
    }

    /** @return !Shape::Expr|null */
    private static function roundAsTold(RowFunction $function, Operands $operands): ?array
    {
        [$places, $mode] = [$operands->constant(1), $operands->constant(2)];
        /** @var ?RoundingRule $rule */
        $rule = is_int($mode) ? RoundMode::tryFrom($mode) ?? RoundMode::halfUp : $function->options['rounding'] ?? null;
        $rounding = $rule === null ? null : self::rounding($rule);

        return is_int($places) && $rounding !== null && $places >= 0 && $places <= 300
            ? self::round($function, $places, $rounding, $operands)
            : null;
    }

    /**
     * @param !Shape::Rounding $rounding
     *
     * @return !Shape::Expr
     */
    private static function round(RowFunction $function, int $places, string $rounding, Operands $operands): array
    {
        $result = NativeType::describe($function->returns());

        return [
            'number' => [
                ['round' => ['places' => $places, 'rounding' => $rounding, 'result' => $result]],
                $operands->at(0),
            ],
        ];
    }

    /** @return !Shape::Expr|null */
    private static function numberFormat(Operands $operands): ?array
    {
        [$places, $point, $thousands] = array_map($operands->constant(...), [1, 2, 3]);

        return (
            is_int($places) && $places >= 0 && $places <= 15 && is_string($point) && is_string($thousands)
                ? [
                    'number' => [
                        ['format' => [
                            'places' => $places,
                            'point' => base64_encode($point),
                            'thousands' => base64_encode($thousands),
                        ]],
                        $operands->at(0),
                    ],
                ]
                : null
        );
    }

    /** @return !Shape::Expr|null */
    private static function hash(RowFunction $function, Operands $operands): ?array
    {
        $algorithm = strtolower((string) $function->options['algorithm']);
        $kinds = [ColumnKind::String, ColumnKind::Binary, ColumnKind::Integer, ColumnKind::Float, ColumnKind::Decimal];

        return (
            in_array($algorithm, self::HASHES, true)
            && count($function->options) === 1
            && in_array($operands->kind(0), $kinds, true)
                ? ['hash' => [$algorithm, $operands->cast(0, new StringType())]]
                : null
        );
    }

    /** @return !Shape::Expr|null */
    private static function rowHash(RowFunction $function, Operands $operands): ?array
    {
        return array_filter(array_keys($function->operands), static fn(int $position): bool => $operands
            ->kind($position)
            ->isNested()) === [] ? ['hash' => ['xxh128', ['serialize' => $operands->all()]]] : null;
    }
}
