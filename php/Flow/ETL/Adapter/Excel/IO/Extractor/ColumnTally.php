<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Cells\Majority;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\IO\Table\Fault;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\TimeType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;

/**
 * The kinds of cell that one column has in the sample, and the type that they make.
 *
 * @internal
 */
final class ColumnTally
{
    private const NUMBERS = ['integer', 'float', 'not_finite', 'numeral', 'code'];

    /** The kinds that can share a column that is not text. */
    private const SORTS = [
        self::NUMBERS,
        ['date', 'datetime', 'zero', 'day_one'],
        ['time', 'duration', 'zero', 'day_one'],
        ['boolean'],
        ['uuid'],
        ['json'],
    ];

    /** @var array<string, int> */
    private array $counts = [];

    /** @var array<int, int> */
    private array $widths = [];

    /** @var ?array{int, string} */
    private ?array $example = null;

    /** @param !Shape::ExcelTally $tally */
    public function add(array $tally): void
    {
        foreach (array_diff_key($tally['kinds'], ['missing' => 0]) as $kind => $count) {
            $this->counts[$kind] = ($this->counts[$kind] ?? 0) + $count;
        }

        $this->widths += array_flip($tally['widths']);
        $this->example ??= $tally['example'] ?? null;
    }

    public function isEmpty(): bool
    {
        return $this->counts === [];
    }

    /** @param bool $allowsRejects whether the few cells that do not fit are set aside */
    public function type(SchemaInference $inference, bool $allowsRejects): Type
    {
        $total = array_sum($this->counts);
        [$sorts, $sizes] = [[], []];

        foreach (self::SORTS as $kinds) {
            $counts = array_filter(
                $this->counts,
                static fn(string $kind): bool => in_array($kind, $kinds, true),
                ARRAY_FILTER_USE_KEY,
            );
            [$sorts[], $sizes[]] = [$counts, array_sum($counts)];
        }

        $most = $sorts[(int) array_search(max($sizes), $sizes, true)];
        $fits = ($total - max($sizes)) <= ($allowsRejects ? Majority::mostMisses($total) : 0);

        foreach ($fits ? self::candidates($most) : [] as $type) {
            if ($inference->allows(ColumnKind::of($type))) {
                return $type;
            }
        }

        $isMisordered = (2 * $sizes[0]) > $total && count($this->widths) > 1 && $inference->allows(ColumnKind::Float);

        return new StringType(
            misordering: $isMisordered && $this->example !== null
                ? sprintf(
                    'It is text because of cells such as %s in row %d. Declare its type with withTypes(), name cells that mean '
                    . 'nothing with withNullValues(), or set bad cells aside with withCorruptedRecords().',
                    Fault::show($this->example[1]),
                    $this->example[0],
                )
                : null,
        );
    }

    /**
     * @param array<string, int> $has the kinds of one sort
     * @return list<Type> the narrowest first
     */
    private static function candidates(array $has): array
    {
        return match (true) {
            // A code such as 007 among numbers is no bad cell: it shows that the column is text.
            isset($has['numeral']) => [],
            isset($has['float']), isset($has['integer'], $has['not_finite']) => [new FloatType()],
            isset($has['integer']) => [new IntegerType(), new FloatType()],
            // Postcodes are text also in a file where none starts with a zero.
            isset($has['code']) => [],
            isset($has['datetime']) => [DateTimeType::assumedUtc()],
            isset($has['duration']), isset($has['time'], $has['day_one']) => [TimeType::duration()],
            isset($has['date']), isset($has['day_one']) => [new DateType(), DateTimeType::assumedUtc()],
            isset($has['time']), isset($has['zero']) => [new TimeType()],
            isset($has['boolean']) => [new BooleanType()],
            isset($has['uuid']) => [new UuidType()],
            isset($has['json']) => [new JsonType()],
            default => [],
        };
    }
}
