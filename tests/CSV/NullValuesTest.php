<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;

use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

final class NullValuesTest extends CSVTestCase
{
    public function test_null_values_take_no_part_in_inference(): void
    {
        self::assertSame(
            [1, null, null, null],
            self::valuesOf($this->column(['1', 'NA', ' NA ', '"\N"'])->withNullValues('NA', '\N')),
        );
        self::assertSame([null, 1.5], self::valuesOf($this->column(['-', '1,5'], ';')->withNullValues(['-'])));
        self::assertSame([null, true], self::valuesOf($this->column(['-999', 'true'])->withNullValues('-999')));
        self::assertSame([null, 5], self::valuesOf($this->column(['-999', '5'])->withNullValues('-999')));
    }

    public function test_a_null_value_does_not_hide_the_text_after_it(): void
    {
        self::assertSame(
            ['1', null, 'unknown', null],
            self::valuesOf($this->column(['1', 'unset ', 'unknown', 'unset'])->withNullValues('unset', 'unset ')),
        );
    }

    public function test_text_must_match_exactly(): void
    {
        $source = $this->column(['NA', ' NA', 'na', 'NAP', ''])->withNullValues('NA')->withEmptyToNull(false);

        self::assertSame([null, ' NA', 'na', 'NAP', ''], self::valuesOf($source));
    }

    public function test_a_column_that_is_not_nullable_refuses_them(): void
    {
        foreach ([int_schema('v'), str_schema('v')] as $column) {
            self::assertFails(
                CorruptedRecordException::class,
                ['line 3', 'null value "NA"', 'nullable'],
                fn() => self::rows($this->column(['1', 'NA'])->withNullValues('NA')->withSchema(schema($column))),
            );
        }
    }

    public function test_a_word_among_numbers_suggests_the_option(): void
    {
        self::assertFails(
            CorruptedRecordException::class,
            ['"unset"', 'withNullValues()'],
            fn() => self::streamed($this->column(['1', 'unset'])->inferSchema(infer_schema()->sampleSize(1))),
        );
    }
}
