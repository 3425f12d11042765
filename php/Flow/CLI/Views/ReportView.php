<?php

declare(strict_types=1);

namespace Flow\CLI\Views;

use Flow\CLI\Console\Options;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Console\UsageException;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Runtime\Analyze;
use Flow\ETL\Runtime\Metrics\ProcessUsage;
use Symfony\Component\Console\Input\InputOption;

/** @internal Runs a frame, and prints its report. */
final class ReportView
{
    private const PARTS = [
        'stats-schema' => 'Adds the schema to the report',
        'stats-columns' => 'Adds the nulls, distinct values and range of each column',
        'stats-sources' => 'Adds the rows of each source',
    ];

    /** @return list<InputOption> */
    public static function options(): array
    {
        return array_map(Options::switch(...), array_keys(self::PARTS), array_values(self::PARTS));
    }

    /** @return list<InputOption> for a command that reports only if it is asked to */
    public static function runOptions(): array
    {
        return [
            Options::switch('profile', 'Prints the plan with what each step cost, on standard error'),
            Options::switch('analyze', 'Prints the rows, time and memory of the run'),
            ...self::options(),
        ];
    }

    public static function runAsAsked(DataFrame $frame, Options $options, Terminal $terminal): void
    {
        $parts = array_values(array_filter(['analyze', ...array_keys(self::PARTS)], $options->isOn(...)));

        match (true) {
            !$options->isOn('profile') => $parts === [] ? $frame->run() : self::run($frame, $options, $terminal),
            $parts === [] => $terminal->aside()->show($frame->explain(analyze: true)->toString()),
            default => throw new UsageException("Give either --profile or --{$parts[0]}."),
        };
    }

    public static function run(DataFrame $frame, Options $options, Terminal $terminal): void
    {
        $analyze = new Analyze();
        $analyze = $options->isOn('stats-schema') ? $analyze->withSchema() : $analyze;
        $analyze = $options->isOn('stats-columns') ? $analyze->withColumnStatistics() : $analyze;
        $report = $frame->run($options->isOn('stats-sources') ? $analyze->withSourceStatistics() : $analyze);
        assert($report !== null, 'A run that is analyzed has a report.');
        [$statistics, $schema] = [$report->statistics(), $report->schema()];

        $terminal->show(sprintf(
            "Rows: %d\nSkipped rows: %d\nTime: %.3F s\nPeak memory: %.1F MB\n",
            $statistics->totalRows(),
            $statistics->skippedRows(),
            $statistics->executionTime->inSeconds(),
            ProcessUsage::current()->peakResidentBytes / 1e6,
        ));

        if ($schema !== null) {
            SchemaView::table($schema, $terminal);
        }

        /** @var array{statistics: array{columns: ?list<array<string, ?scalar>>}, sources: ?list<array<string, ?scalar>>} $parts */
        $parts = $report->normalize();

        foreach ([$parts['statistics']['columns'], $parts['sources']] as $rows) {
            if ($rows !== null && $rows !== []) {
                $terminal->table(array_keys($rows[0]), $rows);
            }
        }
    }
}
