<?php

declare(strict_types=1);

namespace Flow\CLI;

use Flow\CLI\Command\AnalyzeCommand;
use Flow\CLI\Command\Command;
use Flow\CLI\Command\ConvertCommand;
use Flow\CLI\Command\CountCommand;
use Flow\CLI\Command\DescribeCommand;
use Flow\CLI\Command\DiffCommand;
use Flow\CLI\Command\HeadCommand;
use Flow\CLI\Command\ParquetDdlCommand;
use Flow\CLI\Command\ParquetMetadataCommand;
use Flow\CLI\Command\ParquetReadCommand;
use Flow\CLI\Command\ReadCommand;
use Flow\CLI\Command\RunCommand;
use Flow\CLI\Command\SchemaCommand;
use Flow\CLI\Command\SchemaFormatCommand;
use Flow\CLI\Command\TableListCommand;
use Flow\CLI\Command\TableSchemaCommand;
use Flow\CLI\Console\Options;
use Flow\Installer\Package;
use Symfony\Component\Console\Application as SymfonyApplication;
use Symfony\Component\Console\Command\Command as SymfonyCommand;
use Symfony\Component\Console\Input\ArgvInput;
use Symfony\Component\Console\Input\InputInterface;
use Symfony\Component\Console\Output\OutputInterface;

/** @internal */
final class Application extends SymfonyApplication
{
    /** @param list<string> $arguments */
    public function __construct(
        public readonly array $arguments,
    ) {
        parent::__construct('flow');
        $this->setAutoExit(false);
        $this->setCatchExceptions(false);
        $this->addCommands([
            new AnalyzeCommand(),
            new ConvertCommand(),
            new CountCommand(),
            new DescribeCommand(),
            new DiffCommand(),
            new HeadCommand(),
            new ParquetDdlCommand(),
            new ParquetMetadataCommand(),
            new ParquetReadCommand(),
            new ReadCommand(),
            new RunCommand(),
            new SchemaCommand(),
            new SchemaFormatCommand(),
            new TableListCommand(),
            new TableSchemaCommand(),
        ]);
    }

    public function getVersion(): string
    {
        return Package::version();
    }

    public function start(): int
    {
        // Without these Symfony starts a shell to ask for the size of a terminal, even if there is none.
        foreach (stream_isatty(STDOUT) ? [] : ['COLUMNS' => 80, 'LINES' => 50] as $name => $size) {
            if (getenv($name) === false) {
                putenv("{$name}={$size}");
            }
        }

        $input = new ArgvInput(['flow', ...$this->arguments]);
        // Symfony's question about a mistyped command would take its answer from piped rows.
        $input->setInteractive(false);

        return $this->run($input);
    }

    protected function doRunCommand(SymfonyCommand $command, InputInterface $input, OutputInterface $output): int
    {
        if ($command instanceof Command) {
            $input = new ArgvInput(['flow', ...Options::joined($this->arguments, $command->getDefinition())]);
        }

        return parent::doRunCommand($command, $input, $output);
    }
}
