<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Records\CSVFile;
use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\Adapter\CSV\IO\Spelling\RegionalDate;
use Flow\ETL\Adapter\CSV\IO\Spelling\Spelling;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;

/** @internal Finds, file by file, whether the day or the month comes first in declared dates that have no format. */
final class DeclaredDates
{
    private const GLANCE_BYTES = 8 << 10;

    private const YEAR_LAST = '~(?<!\d)\d\d?(/|-|\. ?)\d\d?\1\d{4}(?!\d)~';

    /** @var list<string> */
    private array $columns = [];

    /** @var array<string, array<array-key, Spelling>> by path */
    private array $judged = [];

    public function __construct(
        Schema $declared,
        private readonly ReadOptions $options,
        private readonly Sampler $sampler,
    ) {
        foreach ($declared->all() as $column) {
            if (
                in_array(ColumnKind::of($column->type()), [ColumnKind::Date, ColumnKind::DateTime], true)
                && $options->formats->date($column->name()) === null
            ) {
                $this->columns[] = $column->name();
            }
        }
    }

    /** @return array<array-key, Spelling> for the columns that only one order fits */
    public function spellings(CSVFile $file): array
    {
        return $this->columns === [] ? [] : ($this->judged[$file->path] ??= $this->judge($file));
    }

    /** @return array<array-key, Spelling> */
    private function judge(CSVFile $file): array
    {
        if (preg_match(self::YEAR_LAST, $file->input->read(self::GLANCE_BYTES, $file->dataOffset)) !== 1) {
            return [];
        }

        // A bad cell is to be reported, and not to hide the order of the others.
        $sniffer = new Sniffer(new SchemaInference(), $this->sampler, $this->options, allowsRejects: true);
        $sniffer->add($file);

        return array_filter(
            array_intersect_key($sniffer->spellings(), array_flip($this->columns)),
            static fn(Spelling $spelling): bool => $spelling instanceof RegionalDate,
        );
    }
}
