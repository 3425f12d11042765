<?php

declare(strict_types=1);

namespace Flow\Tests\Install;

use Flow\Installer\Prebuilt;
use Flow\Tests\Support\Php;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

/** What happens around cargo, with a script in its place. `make test-install` runs the real one. */
final class BuildTest extends InstallTestCase
{
    public function test_cargo_builds_for_the_running_php_and_leaves_nothing_behind(): void
    {
        $this->assertCommand(['install'], 0, ['Enabled it'], $this->workingCargo());

        [$directory, $php, $phpConfig] = file($this->path('call'), FILE_IGNORE_NEW_LINES);
        self::assertSame([realpath(self::ROOT), PHP_BINARY], [$directory, $php]);
        self::assertSame(PHP_VERSION, trim($this->succeed([$phpConfig, '--version'])));
        self::assertSame([], glob($this->path('tmp/*')));
        $this->assertCommand(['doctor'], 0, ['RustBackend', "Features:  excel, object-stores, spark\n"]);
    }

    public static function features(): iterable
    {
        $some = 'build --release --locked --no-default-features --features=';

        yield 'by default' => [[], 'build --release --locked', "excel, object-stores, spark\n"];
        yield 'one' => [['--features', 'excel'], "{$some}excel", 'excel (without object-stores, spark)'];
        yield 'none' => [['--features=none'], $some, 'none (without excel, object-stores, spark)'];
    }

    /** @dataProvider features */
    #[DataProvider('features')]
    public function test_the_user_chooses_the_features(array $options, string $arguments, string $shown): void
    {
        $this->assertCommand(['install', ...$options], 0, ["Features: {$shown}"], $this->workingCargo());

        self::assertSame($arguments, file($this->path('call'), FILE_IGNORE_NEW_LINES)[3]);
    }

    /** @group once */
    #[Group('once')]
    public function test_configure_takes_the_option_that_pie_offers(): void
    {
        $option = json_decode(
            file_get_contents(self::ROOT . '/ext/composer.json'),
            true,
        )['php-ext']['configure-options'][0];
        $this->succeed([self::ROOT . '/tools/dist', '.']);
        $this->succeed(['tar', '--strip-components=1', '-xzf', 'flow-native-ext-' . self::version() . '.tar.gz']);

        // make runs the stand-in, which prints its arguments and fails.
        $output = $this->succeed([
            'sh',
            '-c',
            'cd ext && phpize && ./configure --quiet "$1" && ! make --silent',
            'sh',
            "--{$option['name']}=excel",
        ], $this->cargo('echo "cargo $*"; exit 1'));

        self::assertStringContainsString(
            'cargo build --release --locked --no-default-features --features=excel ',
            $output,
        );
    }

    public function test_a_target_directory_of_the_user_is_kept(): void
    {
        $this->assertCommand(['install'], 0, ['Enabled it'], ['CARGO_TARGET_DIR' => 'cache'] + $this->workingCargo());

        self::assertDirectoryExists($this->path('cache/release'));
    }

    public function test_a_build_that_cannot_be_installed_is_handed_over(): void
    {
        $obstacle = $this->file('extensions', '');
        $file = $this->path(Prebuilt::name());

        $this->assertCommand(
            ['install'],
            0,
            ['sudo ', "--prebuilt={$file}", "extension=\"{$file}\""],
            $this->workingCargo(),
        );

        unlink($obstacle);
        $this->assertCommand(['install', "--prebuilt={$file}"], 0, ['Enabled it']);
    }

    public function test_a_failed_build_installs_nothing(): void
    {
        $this->assertCommand(
            ['install'],
            1,
            ['no space', 'The build failed'],
            $this->cargo('echo no space >&2; exit 1'),
        );

        self::assertDirectoryDoesNotExist($this->path('extensions'));
        self::assertSame([], glob($this->path('tmp/*')));
    }

    public function test_all_missing_tools_are_named_at_once(): void
    {
        $nowhere = array_fill_keys(['PATH', 'CARGO_HOME', 'PHP_CONFIG', 'LIBCLANG_PATH'], $this->path('nowhere'));

        $this->assertCommand(['install'], 1, ['- cargo:', '- php-config', '- cc:', '- libclang:'], $nowhere);
    }

    public function test_the_php_config_of_another_version_is_not_used(): void
    {
        $environment = ['PHP_CONFIG' => $this->program('php-config', 'echo 70433')] + $this->cargo('exit 1');

        $output = $this->assertCommand(['install'], 1, ['php-config of PHP ' . PHP_VERSION], $environment);
        self::assertSame(1, substr_count($output, "\n  - "), $output);
    }

    public function test_a_wrong_command_line_gets_the_usage(): void
    {
        $this->assertCommand([], 2, ['Name a command', 'Usage:']);
        $this->assertCommand(['isntall'], 2, ['"isntall"', 'Usage:']);
        $this->assertCommand(['install', '--force'], 2, ['"--force"']);
        $this->assertCommand(['install', '--prebuilt', '--no-enable'], 2, ['--prebuilt needs a path']);
        $this->assertCommand(
            ['install', '--features=excel,xls'],
            2,
            ['no feature "xls"', 'excel, object-stores, spark'],
        );
        $this->assertCommand(['install', '--features='], 2, ['--features needs a list']);
        $this->assertCommand(['install', '--features=none', '--prebuilt=.'], 2, ['has its features already']);
        $this->assertCommand(['doctor', 'now'], 2, ['"now"']);
    }

    private function workingCargo(): array
    {
        self::requireExtension();

        return $this->cargo(sprintf(
            'printf "%%s\n" "$(pwd -P)" "$PHP" "$PHP_CONFIG" "$*" >%s; mkdir "$CARGO_TARGET_DIR/release"; '
            . 'cp %s "$CARGO_TARGET_DIR/release/libflow_php.%s"',
            escapeshellarg($this->path('call')),
            escapeshellarg(Php::extension()),
            PHP_OS === 'Darwin' ? 'dylib' : 'so',
        ));
    }

    /** The environment in which cargo is this script. */
    private function cargo(string $script): array
    {
        mkdir($this->path('tmp'));

        return [
            'PATH' => dirname($this->program('cargo', $script)) . ':' . getenv('PATH'),
            'TMPDIR' => $this->path('tmp'),
            'CARGO_TARGET_DIR' => '',
        ];
    }

    private function program(string $name, string $script): string
    {
        $file = $this->file("programs/{$name}", "#!/bin/sh\n{$script}\n");
        chmod($file, 0o755);

        return $file;
    }
}
