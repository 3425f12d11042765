<?php

declare(strict_types=1);

namespace Flow\Installer;

use Flow\ETL\Foundation\Exception\RuntimeException;

/**
 * The `install` command. Nothing is replaced until the new build has been seen to load.
 *
 * @internal
 */
final class Install
{
    private readonly string $directory;

    public function __construct(
        private readonly ?string $chosenDirectory,
        private readonly bool $enables,
    ) {
        $this->directory = $chosenDirectory ?? Ini::extensionDirectory();
    }

    public function fromPrebuilt(string $place): void
    {
        $build = Prebuilt::find($place);

        $this->requireAccess();
        self::verify($build);
        $this->install($build);
    }

    /** @param list<string> $features */
    public function fromSource(array $features): void
    {
        $toolchain = Toolchain::find();
        // Root seldom has the user's Rust, so the build is made now and handed over.
        $handsOver = $this->chosenDirectory === null && !Files::canWriteIn($this->directory) && is_writable('.');

        if (!$handsOver) {
            $this->requireAccess();
        }

        $cache = (string) getenv('CARGO_TARGET_DIR');
        $target = $cache === ''
            ? Files::createDirectory(sys_get_temp_dir() . '/flow-native-' . bin2hex(random_bytes(6)), 0o700)
            : Files::createDirectory($cache);
        echo 'Building the extension for ', Package::platform(), ". This takes several minutes.\n";
        echo 'Features: ', Features::describe($features), "\n";

        try {
            $build = $toolchain->build($target, $features);

            self::verify($build);
            $handsOver ? $this->handOver($build) : $this->install($build);
        } finally {
            if ($cache === '') {
                Files::remove($target);
            }
        }
    }

    private static function verify(string $build): void
    {
        $problem = Probe::problemWithFile($build);

        if ($problem !== null) {
            throw new RuntimeException("{$build} was not installed, because {$problem}.");
        }
    }

    private function requireAccess(): void
    {
        if (!Files::canWriteIn($this->directory)) {
            throw new RuntimeException(
                "Cannot write in {$this->directory}. Use sudo, or choose another place with --extension-dir.",
            );
        }
    }

    private function handOver(string $build): void
    {
        $file = Prebuilt::save($build, '.');
        $command = [PHP_BINARY, Package::root() . '/bin/flow-native', 'install', "--prebuilt={$file}"];
        $command = $this->enables ? $command : [...$command, '--no-enable'];

        echo "The build works, but you cannot write in {$this->directory}. To install it, run:\n\n";
        echo '    sudo ', implode(' ', array_map(escapeshellarg(...), $command)), "\n\n";
        echo "Or load it from where it is, with this line in php.ini:\n\n    ", Ini::line($file), "\n";
    }

    private function install(string $build): void
    {
        $file = Files::createDirectory($this->directory) . '/flow_php.so';

        Files::write($file, Files::read($build));
        echo "Installed {$file}\n", $this->enable($file), "\n";
        echo "FPM and Apache may have ini files of their own, and load a new build only when they restart.\n";
    }

    /** @return string what was done, or what the user must do */
    private function enable(string $file): string
    {
        $line = Ini::line($file);
        $directory = Ini::scanDirectory();
        $own = $directory === null ? null : "{$directory}/flow_php.ini";
        $mayWrite = $this->enables && $own !== null && self::mayReplace($own);

        // With a second line, PHP would warn at every start.
        foreach (Ini::entries() as $ini => $loaded) {
            if (realpath($loaded) === $file) {
                return "It is already enabled in {$ini}";
            }

            if (!$mayWrite || $ini !== $own) {
                return "{$ini} loads {$loaded}. To enable the new build, change that line to:\n\n    {$line}\n";
            }
        }

        if ($own === null || !$mayWrite) {
            return 'To enable it, add this line to ' . Ini::mainFile() . ":\n\n    {$line}\n";
        }

        self::writeIni($own, $line);

        return "Enabled it in {$own}";
    }

    /** Not if the user has put more into it than the one line. */
    private static function mayReplace(string $ini): bool
    {
        return (
            is_dir(dirname($ini))
            && is_writable(dirname($ini))
            && (!is_file($ini) || preg_match('/^extension=.*$/', Files::read($ini)) === 1)
        );
    }

    private static function writeIni(string $ini, string $line): void
    {
        $before = is_file($ini) ? Files::read($ini) : null;

        Files::write($ini, "{$line}\n");
        $problem = Probe::problemAsConfigured();

        if ($problem !== null) {
            $before === null ? Files::remove($ini) : Files::write($ini, $before);

            throw new RuntimeException(
                "The extension is installed but not enabled: with {$line} in {$ini}, {$problem}.",
            );
        }
    }
}
