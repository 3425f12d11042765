<?php

declare(strict_types=1);

namespace Flow\CLI\Command;

use Flow\CLI\Console\ExitCode;
use Flow\CLI\Console\Options;
use Flow\CLI\Console\PhpFile;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Views\ReportView;
use Flow\ETL\API\DataFrame;

/** @internal */
final class RunCommand extends Command
{
    public function __construct()
    {
        parent::__construct(
            ['pipeline:run', 'run'],
            'Runs the frame that a PHP file returns',
            ['pipeline-file' => 'Returns a DataFrame, and does not call run()'],
            ReportView::runOptions(),
        );
    }

    protected function perform(Options $options, Terminal $terminal): ExitCode
    {
        $frame = PhpFile::returning($options->argument('pipeline-file'), DataFrame::class);
        ReportView::runAsAsked(self::watched($frame, $terminal), $options, $terminal);

        if ($options->text('config') !== null) {
            $this->note('The job kept its own config. To use that of --config, pass it to data_frame() in the job.');
        }

        return ExitCode::Success;
    }
}
