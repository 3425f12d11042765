<?php

declare(strict_types=1);

namespace Flow\CLI\Command;

use Flow\CLI\Console\ExitCode;
use Flow\CLI\Console\Options;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Files\Readers;
use Flow\CLI\Views\RowsView;

/** @internal */
final class HeadCommand extends Command
{
    private const ROWS = 10;

    public function __construct()
    {
        parent::__construct(
            ['file:head', 'head'],
            'Prints the first rows of a file',
            ['input-file' => self::INPUT],
            [
                Options::value('rows', 'How many; by default ' . self::ROWS),
                ...RowsView::options(),
                ...Readers::options(),
            ],
        );
    }

    protected function perform(Options $options, Terminal $terminal): ExitCode
    {
        $rows = $options->number('rows') ?? self::ROWS;
        (new RowsView($options, $terminal))->show(
            $this->read($options, $this->input($options, 'input-file'))->limit($rows),
            null,
        );

        return ExitCode::Success;
    }
}
