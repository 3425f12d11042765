<?php

declare(strict_types=1);

namespace Flow\Installer;

use Flow\ETL\Foundation\Exception\RuntimeException;

/**
 * The programs that build the extension for the running PHP.
 *
 * @internal
 */
final class Toolchain
{
    /** Where bindgen looks for libclang, which it needs to read PHP's headers. */
    private const LIBCLANG_DIRECTORIES = [
        '/usr/lib*',
        '/usr/lib*/*',
        '/usr/lib*/*/lib*',
        '/usr/local/lib*',
        '/usr/local/lib*/*',
        '/usr/local/llvm*/lib*',
        '/usr/local/opt/llvm*/lib',
        '/opt/homebrew/opt/llvm*/lib',
        '/Library/Developer/CommandLineTools/usr/lib',
        '/Applications/Xcode.app/Contents/Developer/Toolchains/XcodeDefault.xctoolchain/usr/lib',
    ];

    private function __construct(
        private readonly string $cargo,
        private readonly string $phpConfig,
    ) {}

    /** Names everything that is missing at once. */
    public static function find(): self
    {
        $cargo = self::cargo();
        $phpConfig = self::phpConfig();
        $missing = array_keys(array_filter([
            'cargo: install Rust from https://rustup.rs' => $cargo === null,
            'php-config of PHP ' . PHP_VERSION . ': install php-dev or php-devel, or set PHP_CONFIG to its path' =>
                $phpConfig === null,
            'cc: install build-essential or gcc' => self::programs('cc') === [],
            'libclang: install libclang-dev or clang-devel, or set LIBCLANG_PATH to its directory' =>
                !self::hasLibclang(),
        ]));

        if ($cargo === null || $phpConfig === null || $missing !== []) {
            throw new RuntimeException(
                "The build needs what it cannot find:\n  - "
                . implode("\n  - ", $missing)
                . "\nA prebuilt extension needs none of this: see --prebuilt.",
            );
        }

        return new self($cargo, $phpConfig);
    }

    /**
     * @param list<string> $features
     *
     * @return string the path of the build
     */
    public function build(string $targetDirectory, array $features): string
    {
        $choice = $features === Features::ALL ? [] : ['--no-default-features', '--features=' . implode(',', $features)];
        // Cargo reads .cargo/config.toml only if it runs in the package.
        $cargo = Process::show([$this->cargo, 'build', '--release', '--locked', ...$choice], Package::root(), [
            'PHP' => PHP_BINARY,
            'PHP_CONFIG' => $this->phpConfig,
            'CARGO_TARGET_DIR' => $targetDirectory,
        ]);

        return $cargo->succeeded
            ? "{$targetDirectory}/release/libflow_php." . (PHP_OS === 'Darwin' ? 'dylib' : 'so')
            : throw new RuntimeException('The build failed, and nothing was installed. Cargo gives the reason above.');
    }

    private static function cargo(): ?string
    {
        // A shell that was open while rustup installed it does not have it on its PATH.
        $home = self::variable('CARGO_HOME') ?? (string) getenv('HOME') . '/.cargo';

        return self::programs('cargo')[0] ?? (is_executable("{$home}/bin/cargo") ? "{$home}/bin/cargo" : null);
    }

    /** With several versions of PHP installed, the first on the PATH may belong to another. */
    private static function phpConfig(): ?string
    {
        $chosen = self::variable('PHP_CONFIG');
        $beside = dirname(PHP_BINARY) . '/php-config';
        $candidates = $chosen === null
            ? [$beside . substr(basename(PHP_BINARY), strlen('php')), $beside, ...self::programs('php-config')]
            : self::programs($chosen);

        foreach (array_filter($candidates, is_executable(...)) as $candidate) {
            $version = (int) Process::capture([$candidate, '--vernum'])->output;

            if (intdiv($version, 100) === intdiv(PHP_VERSION_ID, 100)) {
                return $candidate;
            }
        }

        return null;
    }

    private static function hasLibclang(): bool
    {
        $chosen = self::variable('LIBCLANG_PATH');
        $others = explode(PATH_SEPARATOR, (string) getenv('LD_LIBRARY_PATH'));

        foreach (self::programs('llvm-config') as $llvmConfig) {
            $others[] = Process::capture([$llvmConfig, '--libdir'])->output;
        }

        foreach ($chosen === null ? [...self::LIBCLANG_DIRECTORIES, ...$others] : [$chosen] as $directory) {
            $files = glob("{$directory}/libclang*");

            if ($files !== false && preg_grep('/libclang(-[\d.]+)?\.(so|dylib)/', $files) !== []) {
                return true;
            }
        }

        return is_file($chosen ?? '');
    }

    /** @return list<string> the absolute paths that a shell would try for the name */
    private static function programs(string $name): array
    {
        $paths = str_contains($name, '/')
            ? [$name]
            : array_map(
                static fn(string $directory): string => "{$directory}/{$name}",
                explode(PATH_SEPARATOR, (string) getenv('PATH')),
            );

        // Not realpath(): rustup's programs are links to one file, which goes by the name that it is called with.
        return array_values(array_map(
            static fn(string $path): string => (string) realpath(dirname($path)) . '/' . basename($path),
            array_filter($paths, static fn(string $path): bool => is_file($path) && is_executable($path)),
        ));
    }

    private static function variable(string $name): ?string
    {
        $value = (string) getenv($name);

        return $value === '' ? null : $value;
    }
}
