<?php

declare(strict_types=1);

namespace Flow\Tests\Install;

use Flow\ETL\Values\Column\Extension;
use Flow\Installer\Prebuilt;
use PHPUnit\Framework\Attributes\DataProvider;

final class PrebuiltTest extends InstallTestCase
{
    private const INSTALL = ['install', '--prebuilt=dist'];

    public function test_it_is_installed_and_enabled_once(): void
    {
        $this->prebuilt(self::engine());

        $this->assertCommand(self::INSTALL, 0, ["Enabled it in {$this->path('ini/flow_php.ini')}"]);
        $this->assertCommand(self::INSTALL, 0, ['already enabled']);
        self::assertStringEqualsFile($this->path('ini/flow_php.ini'), "extension=flow_php.so\n");
        self::assertSame([$this->path('extensions/flow_php.so')], glob($this->path('extensions/*')));
        $this->assertCommand(['doctor'], 0, ['RustBackend']);
    }

    public function test_it_can_go_to_a_directory_with_any_name(): void
    {
        $this->prebuilt(self::engine());

        $this->assertCommand(self::INSTALL, 0, ['Enabled it']);
        $this->assertCommand([...self::INSTALL, '--extension-dir=my (new); ${dir}'], 0, ['Enabled it']);
        $this->assertCommand([...self::INSTALL, '--extension-dir=my (new); ${dir}'], 0, ['already enabled']);
        unlink($this->path('extensions/flow_php.so'));
        $this->assertCommand(['doctor'], 0, ['RustBackend']);
    }

    public function test_the_line_is_printed_if_it_is_not_to_be_written_or_has_no_place(): void
    {
        $this->prebuilt(self::engine());

        $this->assertCommand([...self::INSTALL, '--no-enable'], 0, ['add this line', "    extension=flow_php.so\n"]);
        $this->assertCommand(
            [...self::INSTALL, '--extension-dir=own'],
            0,
            ['add this line', "extension=\"{$this->path('own/flow_php.so')}\""],
            ['PHP_INI_SCAN_DIR' => ''],
        );
        self::assertFileDoesNotExist($this->path('ini/flow_php.ini'));
    }

    public function test_a_line_of_the_user_is_neither_changed_nor_doubled(): void
    {
        $this->prebuilt(self::engine());
        $ini = $this->file('ini/mine.ini', "extension = /old/flow_php.so ; mine\n");

        $this->assertCommand(self::INSTALL, 0, ["{$ini} loads /old/flow_php.so.", 'extension=flow_php.so']);
        self::assertStringEqualsFile($ini, "extension = /old/flow_php.so ; mine\n");
        self::assertFileDoesNotExist($this->path('ini/flow_php.ini'));
    }

    public function test_settings_of_the_user_in_our_ini_file_are_kept(): void
    {
        $this->prebuilt(self::engine());
        $ini = $this->file('ini/flow_php.ini', "extension=/old/flow_php.so\nmemory_limit=1G\n");

        $this->assertCommand(self::INSTALL, 0, ['change that line']);
        self::assertStringEqualsFile($ini, "extension=/old/flow_php.so\nmemory_limit=1G\n");
    }

    public function test_the_ini_file_is_taken_back_if_php_fails_with_it(): void
    {
        $this->prebuilt(self::engine());
        // Only the check of the result reads the ini files and calls this function.
        $this->file('ini/hostile.ini', 'disable_functions=phpversion');

        $this->assertCommand(self::INSTALL, 1, ['installed but not enabled']);
        self::assertFileDoesNotExist($this->path('ini/flow_php.ini'));
    }

    public function test_one_with_another_name_is_refused(): void
    {
        $file = $this->file('flow_php-0.0.1-php7.4-nts-linux-glibc-x86_64.so', '');

        $this->assertCommand(['install', "--prebuilt={$file}"], 1, ['does not fit', Prebuilt::name()]);
        $this->assertCommand(['install', '--prebuilt=.'], 1, ['There is no file ./' . Prebuilt::name()]);
    }

    public function test_one_without_its_checksum_is_refused(): void
    {
        $file = $this->prebuilt('whole');
        file_put_contents($file, 'who');
        $this->assertCommand(self::INSTALL, 1, ['does not match its checksum']);

        unlink("{$file}.sha256");
        $this->assertCommand(self::INSTALL, 1, ['The checksum is missing']);
        self::assertDirectoryDoesNotExist($this->path('extensions'));
    }

    public static function faults(): iterable
    {
        yield 'no library' => [null, 'PHP cannot load it'];
        yield 'another PHP' => [['-DAPI=20190902'], 'it was built for another PHP'];
        yield 'another project' => [[], 'not that of Flow Native'];
        yield 'another plan' => [['-DPLAN=999'], 'plan version 999'];
        yield 'another release' => [['-DPLAN=' . Extension::PLAN_VERSION], 'is version 0.0.1'];
        yield 'a crash' => [['-DDIES'], 'PHP crashes with it'];
    }

    /** @dataProvider faults */
    #[DataProvider('faults')]
    public function test_one_that_does_not_work_replaces_nothing(?array $macros, string $reason): void
    {
        $this->prebuilt($macros === null ? str_repeat('text', 100) : $this->impostor(...$macros));
        $installed = $this->file('extensions/flow_php.so', 'old');

        $this->assertCommand(self::INSTALL, 1, ['was not installed', $reason]);
        self::assertStringEqualsFile($installed, 'old');
        self::assertFileDoesNotExist($this->path('ini/flow_php.ini'));
    }

    public function test_a_directory_that_cannot_be_written_is_named(): void
    {
        $this->prebuilt('any');

        $this->assertCommand(self::INSTALL, 1, ["Cannot write in {$this->file('extensions', '')}", '--extension-dir']);
    }

    private function prebuilt(string $content): string
    {
        return Prebuilt::save($this->file('built.so', $content), $this->path('dist'));
    }
}
