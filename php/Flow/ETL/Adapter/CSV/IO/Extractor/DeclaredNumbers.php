<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Cells\Typing;
use Flow\ETL\Adapter\CSV\IO\Records\CSVFile;
use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\Adapter\CSV\IO\Spelling\NumberMark;
use Flow\ETL\Adapter\CSV\IO\Spelling\RegionalNumber;
use Flow\ETL\Adapter\CSV\IO\Spelling\Spelling;
use Flow\ETL\Adapter\CSV\IO\Spelling\UnsettledNumber;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;

/**
 * Finds how the declared number columns without a given decimal separator are spelled. A type does not say whether
 * 1.200 is a whole number, so the file must.
 *
 * This happens as files are read, not at planning, and a glance at the first rows is enough for most. Only a file that
 * casts doubt on its points is sampled as for inference.
 *
 * @internal
 */
final class DeclaredNumbers
{
    private const GLANCE_BYTES = 8 << 10;

    /** @var array<array-key, ColumnKind> by column */
    private array $kinds = [];

    /** @var array<string, array<array-key, Spelling>> by path */
    private array $judged = [];

    /**
     * Files with one separator are taken for one export, so the first that settles a column does so for those after it.
     *
     * @var array<string, array<array-key, ?Spelling>> by separator, then by column; null for plain numbers
     */
    private array $settled = [];

    /** @param bool $hasRejects whether a late decimal comma would be set aside, rather than end the read */
    public function __construct(
        Schema $declared,
        private readonly ReadOptions $options,
        private readonly Sampler $sampler,
        private readonly bool $hasRejects,
    ) {
        foreach ($declared->all() as $column) {
            $kind = ColumnKind::of($column->type());

            if (
                in_array($kind, [ColumnKind::Integer, ColumnKind::Float, ColumnKind::Decimal], true)
                && $options->formats->number($column->name()) === null
            ) {
                $this->kinds[$column->name()] = $kind;
            }
        }
    }

    /** @return array<array-key, Spelling> by column */
    public function spellings(CSVFile $file): array
    {
        return $this->judged[$file->path] ??= $this->judge($file);
    }

    /** @return array<array-key, Spelling> */
    private function judge(CSVFile $file): array
    {
        $separator = $file->dialect->separator;
        $spellings = $this->settled[$separator] ?? [];
        $open = array_values(array_filter(
            $file->header,
            fn(string $name): bool => isset($this->kinds[$name]) && !array_key_exists($name, $spellings),
        ));

        if ($open === []) {
            return array_filter($spellings);
        }

        $sniffer = $this->sniff($file, $open);

        if ($sniffer === null) {
            return array_filter($spellings);
        }

        $mayGroup = self::pointMayGroup($sniffer, $open) || self::haveDecimalComma($spellings);

        foreach ($open as $name) {
            $evidence = $sniffer->evidence($name);
            $spelling = Typing::declaredNumbers($evidence, $mayGroup, prefersPoint: $separator === ',');
            $isUnsettled = $spelling instanceof UnsettledNumber && $this->kinds[$name] !== ColumnKind::Integer;

            if (!$isUnsettled || !$sniffer->isComplete() || $evidence->shows(NumberMark::OpenPoint)) {
                $spellings[$name] = $spelling;
            }

            if (!$isUnsettled && $evidence->cells() !== []) {
                $this->settled[$separator][$name] = $spelling;
            }
        }

        return array_filter($spellings);
    }

    /**
     * @param list<string> $columns
     * @return null|Sniffer null if the whole file has no number whose spelling matters
     */
    private function sniff(CSVFile $file, array $columns): ?Sniffer
    {
        $options = $this->options->with(readBytes: min($this->options->readBytes, self::GLANCE_BYTES));
        $glance = new Sniffer(new SchemaInference(1, self::GLANCE_BYTES), new PhpSampler($options), $options);
        $glance->add($file);

        if ($glance->isComplete()) {
            return $glance;
        }

        if (!self::showsRegionalNumbers($glance, $columns)) {
            if (!$this->castsDoubt($glance, $file, $columns)) {
                return $glance;
            }

            if (!TextSearch::mayHaveDoubtfulMark($file)) {
                return null;
            }
        }

        $sniffer = new Sniffer(new SchemaInference(), $this->sampler, $this->options);
        $sniffer->add($file);

        return $sniffer;
    }

    /** @param list<string> $columns */
    private function castsDoubt(Sniffer $glance, CSVFile $file, array $columns): bool
    {
        $isOpen = false;

        foreach ($columns as $name) {
            $evidence = $glance->evidence($name);

            // Whole numbers need no sample: the native reader declines a point in them, so one can be refused for free.
            $isOpen =
                $isOpen
                || !$evidence->shows(NumberMark::DecimalPoint)
                && ($this->kinds[$name] !== ColumnKind::Integer || $evidence->shows(NumberMark::OpenPoint));
        }

        return (
            $isOpen
            && (
                self::pointMayGroup($glance, $columns)
                || !$glance->typing()->showsSeparator('.')
                && ($this->hasRejects || TextSearch::mayStartWithDecimalCommas($file))
            )
        );
    }

    /** @param list<string> $columns */
    private static function showsRegionalNumbers(Sniffer $sniffer, array $columns): bool
    {
        return (
            array_filter(
                $columns,
                static fn(string $name): bool => $sniffer->evidence($name)->regionalSpellings() !== [],
            ) !== []
        );
    }

    /**
     * A column that is declared to hold numbers counts even if some of its cells are none.
     *
     * @param list<string> $columns
     */
    private static function pointMayGroup(Sniffer $sniffer, array $columns): bool
    {
        $showsPoint = false;

        foreach ($columns as $name) {
            $evidence = $sniffer->evidence($name);

            if ($evidence->shows(NumberMark::DecimalPoint)) {
                $showsPoint = true;
            } elseif ($evidence->shows(NumberMark::DecimalComma)) {
                return true;
            }
        }

        return $showsPoint ? $sniffer->typing()->showsSeparator(',') : $sniffer->typing()->pointMayGroup();
    }

    /** @param array<array-key, ?Spelling> $spellings */
    private static function haveDecimalComma(array $spellings): bool
    {
        return (
            array_filter(
                $spellings,
                static fn(?Spelling $spelling): bool => (
                    $spelling instanceof RegionalNumber
                    && $spelling->decimalSeparator === ','
                ),
            ) !== []
        );
    }
}
