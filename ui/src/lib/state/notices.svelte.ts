export class Notices {
  texts = $state.raw<string[]>([]);

  add(text: string): void {
    if (!this.texts.includes(text)) this.texts = [...this.texts, text];
  }

  dismiss(text: string): void {
    this.texts = this.texts.filter((other) => other !== text);
  }
}
