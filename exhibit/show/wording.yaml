# Everything that the wall says by itself. A show replaces any line under `wording:`.
waiting:
  en: Waiting for the first picture
  fr: En attendant la première image
  de: Das erste Bild wird erwartet
  es: Esperando la primera imagen
gathering:
  en: The portrait appears once {min_group} people have joined
  fr: Le portrait apparaît dès que {min_group} personnes y participent
  de: Das Porträt erscheint, sobald {min_group} Menschen dabei sind
  es: El retrato aparece cuando se hayan unido {min_group} personas
so_far:
  en: "{count} so far"
  fr: "{count} jusqu’ici"
  de: bisher {count}
  es: "{count} hasta ahora"
invite:
  en: Add your face to the portrait
  fr: Ajoutez votre visage au portrait
  de: Werden Sie Teil des Porträts
  es: Sume su rostro al retrato
step_up:
  en: Stand in front of the screen
  fr: Placez-vous devant l’écran
  de: Treten Sie vor den Bildschirm
  es: Colóquese frente a la pantalla
closer:
  en: Come a little closer
  fr: Approchez-vous un peu
  de: Kommen Sie etwas näher
  es: Acérquese un poco
step_back:
  en: Step back a little, to the middle
  fr: Reculez un peu, vers le centre
  de: Etwas zurück, zur Mitte
  es: Retroceda un poco, hacia el centro
look_here:
  en: Look this way
  fr: Regardez par ici
  de: Schauen Sie hierher
  es: Mire hacia aquí
one_at_a_time:
  en: One at a time, please
  fr: Une personne à la fois
  de: Bitte einzeln
  es: De uno en uno, por favor
notice:
  en: Your picture stays on this machine for {keep}, and until then you can remove it. After that, only the average remains.
  fr: Votre image reste {keep} sur cette machine, et vous pouvez la retirer d’ici là. Ensuite, seule la moyenne demeure.
  de: Ihr Bild bleibt {keep} auf diesem Gerät, so lange können Sie es entfernen. Danach bleibt nur der Durchschnitt.
  es: Su imagen permanece {keep} en este equipo, y hasta entonces puede retirarla. Después solo queda el promedio.
notice_forever:
  en: Your picture is kept on this machine until you ask for it to be removed.
  fr: Votre image est conservée sur cette machine jusqu’à ce que vous en demandiez le retrait.
  de: Ihr Bild bleibt auf diesem Gerät, bis Sie um seine Löschung bitten.
  es: Su imagen se conserva en este equipo hasta que pida retirarla.
join:
  en: Press to join
  fr: Appuyez pour participer
  de: Zum Mitmachen drücken
  es: Pulse para unirse
automatic:
  en: Hold still to join, or step away
  fr: Ne bougez plus pour participer, ou éloignez-vous
  de: Stillhalten zum Mitmachen, oder weitergehen
  es: No se mueva para unirse, o aléjese
skip:
  en: Skip
  fr: Passer
  de: Überspringen
  es: Omitir
hold_still:
  en: Hold still
  fr: Ne bougez plus
  de: Bitte stillhalten
  es: No se mueva
again:
  en: "That did not work.\nPlease try again."
  fr: "Cela n’a pas fonctionné.\nVeuillez réessayer."
  de: "Das hat nicht geklappt.\nBitte noch einmal."
  es: "No ha funcionado.\nInténtelo de nuevo."
thanks:
  en: You are visitor {number}
  fr: Vous êtes le visiteur {number}
  de: Sie sind Gast Nr. {number}
  es: Es el visitante {number}
reconstruction:
  en: You, made of other faces
  fr: Vous, à partir d’autres visages
  de: Sie, aus anderen Gesichtern
  es: Usted, a partir de otros rostros
reconstruction_note:
  en: "Components: {count}. This picture is not stored."
  fr: "Composantes : {count}. Cette image n’est pas conservée."
  de: "Komponenten: {count}. Dieses Bild wird nicht gespeichert."
  es: "Componentes: {count}. Esta imagen no se guarda."
caricature:
  en: Your caricature
  fr: Votre caricature
  de: Ihre Karikatur
  es: Su caricatura
caricature_note:
  en: Further from the average. This picture is not stored.
  fr: Plus loin de la moyenne. Cette image n’est pas conservée.
  de: Weiter weg vom Durchschnitt. Dieses Bild wird nicht gespeichert.
  es: Más lejos del promedio. Esta imagen no se guarda.
antiface:
  en: Your antiface
  fr: Votre antivisage
  de: Ihr Antigesicht
  es: Su antirrostro
antiface_note:
  en: On the other side of the average. This picture is not stored.
  fr: De l’autre côté de la moyenne. Cette image n’est pas conservée.
  de: Jenseits des Durchschnitts. Dieses Bild wird nicht gespeichert.
  es: Al otro lado del promedio. Esta imagen no se guarda.
held:
  en: "Thank you.\nAn attendant will add it shortly."
  fr: "Merci.\nUn membre de l’équipe l’ajoutera bientôt."
  de: "Danke.\nDie Aufsicht fügt es in Kürze hinzu."
  es: "Gracias.\nEl personal lo añadirá en breve."
code:
  en: To be removed in the next {keep}, give an attendant this code
  fr: Pour un retrait d’ici {keep}, donnez ce code au personnel
  de: Mit diesem Code entfernt die Aufsicht Ihr Bild binnen {keep}
  es: Para retirarse en {keep}, dé este código al personal
code_forever:
  en: To be removed, give an attendant this code
  fr: Pour un retrait, donnez ce code au personnel
  de: Mit diesem Code entfernt die Aufsicht Ihr Bild
  es: Para retirarse, dé este código al personal
undo:
  en: Undo
  fr: Annuler
  de: Rückgängig
  es: Deshacer
undo_hint:
  en: or hold the button down
  fr: ou maintenez le bouton
  de: oder die Taste gedrückt halten
  es: o mantenga pulsado el botón
undone:
  en: "Removed.\nNothing was kept."
  fr: "Retiré.\nRien n’a été conservé."
  de: "Entfernt.\nNichts wurde gespeichert."
  es: "Retirado.\nNo se ha guardado nada."
not_undone:
  en: It could not be removed. Please ask an attendant.
  fr: Le retrait a échoué. Adressez-vous au personnel.
  de: Das Entfernen ist fehlgeschlagen. Bitte fragen Sie die Aufsicht.
  es: No se ha podido retirar. Consulte al personal.
invite_page:
  en: Lay your page down
  fr: Posez votre page
  de: Legen Sie Ihr Blatt auf
  es: Coloque su página
notice_page:
  en: A picture of it is kept on this machine.
  fr: Une image en est conservée sur cette machine.
  de: Ein Bild davon bleibt auf diesem Gerät.
  es: Se guarda una imagen en este equipo.
hands_away:
  en: Hands away
  fr: Retirez vos mains
  de: Hände aus dem Bild
  es: Retire las manos
thanks_page:
  en: Your page has joined
  fr: Votre page est ajoutée
  de: Ihr Blatt ist dabei
  es: Su página se ha sumado
no_camera:
  en: Camera not connected
  fr: Caméra non connectée
  de: Kamera nicht angeschlossen
  es: Cámara no conectada
frozen_camera:
  en: The camera’s picture has frozen
  fr: L’image de la caméra est figée
  de: Das Kamerabild steht still
  es: La imagen de la cámara se ha congelado
black_camera:
  en: The camera sees only black
  fr: La caméra ne voit que du noir
  de: Die Kamera sieht nur Schwarz
  es: La cámara solo ve negro
disk_full:
  en: Joining is paused, as the disk is full
  fr: Participation suspendue, le disque est plein
  de: Mitmachen pausiert, der Speicher ist voll
  es: Participación en pausa, el disco está lleno
explore_count:
  en: "{count} images"
  fr: "{count} images"
  de: "{count} Bilder"
  es: "{count} imágenes"
explore_effective:
  en: In effect, {effective} of {count} images
  fr: En pratique, {effective} images sur {count}
  de: Effektiv {effective} von {count} Bildern
  es: En la práctica, {effective} de {count} imágenes
explore_sharpen:
  en: Sharpen
  fr: Préciser
  de: Schärfen
  es: Afinar
explore_colour:
  en: Colour
  fr: Couleur
  de: Farbe
  es: Color
explore_line:
  en: Line
  fr: Trait
  de: Linie
  es: Línea
explore_pin:
  en: Pin
  fr: Épingle
  de: Nadel
  es: Alfiler
explore_split:
  en: Split
  fr: Diviser
  de: Teilen
  es: Dividir
explore_sharpen_hint:
  en: Brush over a blur to see what it hides
  fr: Frottez un flou pour voir ce qu’il cache
  de: Streichen Sie über eine unscharfe Stelle
  es: Frote una zona borrosa para ver qué oculta
explore_offers_hint:
  en: Pick another look, or brush again
  fr: Choisissez un autre aspect, ou frottez encore
  de: Wählen Sie eine Variante, oder streichen Sie weiter
  es: Elija otra variante, o siga frotando
explore_colour_hint:
  en: Paint a colour to find the images that have it
  fr: Peignez une couleur pour trouver ses images
  de: Malen Sie eine Farbe, um ihre Bilder zu finden
  es: Pinte un color para hallar sus imágenes
explore_line_hint:
  en: Draw an edge to find the images that have it
  fr: Tracez un contour pour trouver ses images
  de: Zeichnen Sie eine Kante, um ihre Bilder zu finden
  es: Trace un borde para hallar sus imágenes
explore_pin_hint:
  en: Touch a point to line the images up on it. Drag it to bend them
  fr: Touchez un point pour y aligner les images. Glissez-le pour les déformer
  de: Tippen Sie auf einen Punkt, um die Bilder daran auszurichten. Ziehen verformt sie
  es: Toque un punto para alinear las imágenes. Arrástrelo para deformarlas
explore_split_hint:
  en: Touch a group to go into it
  fr: Touchez un groupe pour y entrer
  de: Tippen Sie auf eine Gruppe, um sie zu öffnen
  es: Toque un grupo para entrar en él
explore_blur_hint:
  en: The brighter a place, the more the images differ there
  fr: Plus c’est clair, plus les images y diffèrent
  de: Je heller die Stelle, desto verschiedener die Bilder
  es: Cuanto más claro, más difieren las imágenes
explore_full:
  en: Undo, or start again, to go on
  fr: Annulez ou recommencez pour continuer
  de: Gehen Sie zurück, oder beginnen Sie neu
  es: Deshaga o reinicie para seguir
explore_by_shape:
  en: By shape
  fr: Par forme
  de: Nach Form
  es: Por forma
explore_by_gist:
  en: By scene
  fr: Par scène
  de: Nach Szene
  es: Por escena
explore_by_colour:
  en: By colour
  fr: Par couleur
  de: Nach Farbe
  es: Por color
explore_fewer:
  en: Fewer images
  fr: Moins d’images
  de: Weniger Bilder
  es: Menos imágenes
explore_more:
  en: More images
  fr: Plus d’images
  de: Mehr Bilder
  es: Más imágenes
explore_blur:
  en: Blur map
  fr: Carte du flou
  de: Unschärfe
  es: Mapa difuso
explore_undo:
  en: Undo
  fr: Annuler
  de: Zurück
  es: Deshacer
explore_redo:
  en: Redo
  fr: Rétablir
  de: Vor
  es: Rehacer
explore_restart:
  en: Start again
  fr: Recommencer
  de: Von vorn
  es: Reiniciar
explore_save:
  en: Save
  fr: Enregistrer
  de: Speichern
  es: Guardar
explore_best:
  en: Closest
  fr: Proches
  de: Nächste
  es: Cercanas
explore_outliers:
  en: Outliers
  fr: Atypiques
  de: Ausreißer
  es: Atípicas
